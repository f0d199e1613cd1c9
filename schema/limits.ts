const KiB = 1024;
const MiB = 1024 * KiB;

/** Past these, one skill or one request is refused, by name of the limit. */
export const limits = {
  frontmatterBytes: 64 * KiB,
  instructionsBytes: 2 * MiB,
  configBytes: 2 * MiB,
  fileBytes: 64 * MiB,
  /** The site embeds an SVG in the page or style sheet that shows it. A larger one is not shown. */
  svgBytes: 512 * KiB,
  skillFiles: 10_000,
  skillBytes: 256 * MiB,
  /** Of one skill. Past it, the skill is served with the nearest ones. */
  sharedFiles: 2000,
  /** Of all the skills of a source, which may each name every other. */
  sharedFilesInAll: 200_000,
  /** Of folders in a path, and of lists and mappings in YAML. */
  nesting: 100,
  aliases: 100,
  queryBytes: 32 * KiB,
  httpBodyBytes: 4 * MiB,
  /** Of the files in the archive that a load reply links to. A larger skill gets no link. */
  linkedArchiveBytes: 32 * MiB,
  manifestBytes: 256 * MiB,
  searchIndexBytes: 1024 * MiB,
} as const;

export function formatBytes(bytes: number): string {
  if (bytes < KiB) return `${bytes} B`;
  const [unit, size] = bytes < MiB ? ["KiB", KiB] : ["MiB", MiB];
  return `${Number((bytes / size).toFixed(1))} ${unit}`;
}
