/** Builds a pattern from others. Line breaks in the template, and the indent after them, are only for the eye. */
export function re(template: TemplateStringsArray, ...parts: RegExp[]): RegExp {
  const source = String.raw(template, ...parts.map((part) => `(?:${part.source})`));
  return new RegExp(source.replace(/\n */g, ""));
}
