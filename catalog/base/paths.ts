// Paths inside a source: relative, with `/` on every platform, and "" for the root.

export function joinPath(folder: string, name: string): string {
  return folder && name ? `${folder}/${name}` : folder || name;
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** How many levels a path goes down. Each `..` goes up one. */
export function depthOf(path: string): number {
  return path.split("/").reduce((depth, name) => depth + (name === ".." ? -1 : 1), 0);
}

/** The folders above a path, nearest first, ending with the root. */
export function* ancestorsOf(path: string): Generator<string> {
  for (let folder = path; folder !== ""; ) {
    folder = parentOf(folder);
    yield folder;
  }
}

export function isWithin(path: string, folder: string): boolean {
  return folder === "" || ((path.length === folder.length || path[folder.length] === "/") && path.startsWith(folder));
}

/** The rest of a path that is within a folder. */
export function pathBelow(path: string, folder: string): string {
  return folder === "" ? path : path.slice(folder.length + 1);
}

/** A path as a person typed it (`./skills/`, `skills\ops`), in our form. */
export function cleanPath(typed: string): string {
  return typed
    .split(/[/\\]/)
    .filter((part) => part !== "" && part !== ".")
    .join("/");
}
