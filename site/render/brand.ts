import type { Catalog } from "../../catalog/model/catalog.ts";
import { imageSource } from "../content/images.ts";

/** Of the backgrounds in styles/base.css, those on which the accent is hardest to read. */
export const HARDEST_BACKGROUNDS = { light: "#efece2", dark: "#1a2833" };
const AA_CONTRAST = 4.6;

/** The style sheet for the config's accent and logo. Empty when it sets neither. */
export async function brandStyles(catalog: Catalog): Promise<{ css: string; hasLogo: boolean }> {
  const { accent, logo } = catalog.manifest;
  const rules: string[] = [];
  if (accent) {
    const [light, dark] = [readable(accent, HARDEST_BACKGROUNDS.light), readable(accent, HARDEST_BACKGROUNDS.dark)];
    rules.push(`:root{--accent:light-dark(${light},${dark})}`);
  }
  const source = logo && imageSource(logo, "../", await catalog.readFile(logo));
  if (source) rules.push(`.logo{content:url("${source}")}`);
  return { css: rules.join(""), hasLogo: Boolean(source) };
}

/** The colour, darkened or lightened just enough to be read on the background. */
export function readable(colour: string, background: string): string {
  const extreme = luminanceOf(background) > 0.5 ? 0 : 255;
  for (let share = 0; ; share += 0.02) {
    const channels = channelsOf(colour).map((channel) => Math.round(channel + (extreme - channel) * share));
    const mixed = `#${Buffer.from(channels).toString("hex")}`;
    if (contrastOf(mixed, background) >= AA_CONTRAST) return mixed;
  }
}

/** As WCAG 2.2 defines it. */
export function contrastOf(a: string, b: string): number {
  const ratio = (luminanceOf(a) + 0.05) / (luminanceOf(b) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

function luminanceOf(colour: string): number {
  const linear = (value: number) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const [red = 0, green = 0, blue = 0] = channelsOf(colour).map((channel) => linear(channel / 255));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function channelsOf(colour: string): number[] {
  const digits = colour.slice(1);
  return [...Buffer.from(digits.length === 3 ? digits.replace(/./g, "$&$&") : digits, "hex")];
}
