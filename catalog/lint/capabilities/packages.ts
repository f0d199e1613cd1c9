interface Fetcher {
  registry: string;
  program: RegExp;
  /** The options whose value is a package. */
  packageOption?: RegExp;
  /** Whether every argument is a package, or the first one, or none. */
  takes: "all" | "first" | "none";
}

const FETCHERS: Fetcher[] = [
  {
    registry: "npm",
    program: /(?:npx|bunx|pnpx)(?:\.cmd)?|(?:pnpm|yarn) dlx|npm exec|bun x/,
    packageOption: /^(-p|--package)$/,
    takes: "first",
  },
  { registry: "npm", program: /(?:npm|pnpm|yarn|bun) (?:install|i|add)/, takes: "all" },
  { registry: "PyPI", program: /uvx|uv tool run|pipx run/, packageOption: /^--(from|spec|with)$/, takes: "first" },
  { registry: "PyPI", program: /uv run/, packageOption: /^--with$/, takes: "none" },
  { registry: "PyPI", program: /(?:pip[3x]?|uv tool) install|uv add/, takes: "all" },
  { registry: "image", program: /(?:docker|podman) (?:run|pull)/, takes: "first" },
  { registry: "Go", program: /go (?:run|install)(?= \S+@)/, takes: "first" },
  { registry: "Deno", program: /deno run(?= [^\n]{0,200}\b(?:npm|jsr|https):)/, takes: "first" },
  { registry: "crates.io", program: /cargo install/, takes: "all" },
  { registry: "NuGet", program: /dnx/, takes: "first" },
];

const ANY_FETCHER = new RegExp(
  `(?<![\\w.-])(?:${FETCHERS.map(({ program }) => `(${program.source})`).join("|")})"? +([^\\n;|&)\`#]{1,1000})`,
  "g",
);
const OPTION_WITH_VALUE =
  /^(-[evpwurci]|--(env|env-file|volume|mount|name|network|publish|user|workdir|platform|entrypoint|pull|python|index|(extra-)?index-url|registry|prefix|target|requirement|directory|project|version|cap-\w+|add-host|label|security-opt))$/;
const PACKAGE = /^[@a-z][\w@/.:+#=<>~^[\],${}-]*$/i;

/** The packages that some commands download in order to run them, each after its registry. */
export function packagesIn(commands: string): string[] {
  return Array.from(commands.replaceAll("\\\n", " ").matchAll(ANY_FETCHER)).flatMap(([, ...groups]) => {
    const fetcher = FETCHERS[groups.findIndex(Boolean)] as Fetcher;
    const words = (groups.at(-1) ?? "").split(/\s+/).map((word) => word.replace(/^["']|["',.]+$/g, ""));
    return packagesAmong(words, fetcher).map((name) => `${fetcher.registry}: ${name}`);
  });
}

/** Where a command can start in a script. Anywhere else, "pip install fails" is a comment or a message. */
const BEFORE_COMMAND = /(^|[;|&("'`]|\b(then|do|else|exec|sudo|RUN|run:)|\s-m)\s*@?(\w+=\S*\s+)*$/;

/** The same for a script in any language. A list of arguments, such as `["npx", "a"]`, is read as one command. */
export function packagesInScript(script: string): string[] {
  const lines = script
    .replaceAll("\\\n", " ")
    .replace(/["'], *\[?["']/g, " ")
    .split("\n");
  return lines.flatMap((line) => {
    const start = /^\s*(#|\/\/|\*)/.test(line) ? -1 : line.search(ANY_FETCHER);
    const isCommand = start >= 0 && BEFORE_COMMAND.test(line.slice(Math.max(0, start - 100), start));
    return isCommand ? packagesIn(line.slice(start).replace(/["']\].*/, "")) : [];
  });
}

function packagesAmong(words: string[], { registry, packageOption, takes }: Fetcher): string[] {
  const packages: string[] = [];
  let isNamedByOption = false;
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, option = "", value] = /^(-[\w-]*)(?:=(.*))?$/.exec(word) ?? [];
    if (packageOption?.test(option)) {
      packages.push(value ?? words.shift() ?? "");
      isNamedByOption ||= option !== "--with";
    } else if (option) {
      const isInteractive = option === "-i" && registry === "image";
      if (value === undefined && OPTION_WITH_VALUE.test(option) && !isInteractive) words.shift();
    } else if (word !== "") {
      if (takes !== "none" && !isNamedByOption) packages.push(word);
      if (takes !== "all" || !PACKAGE.test(word)) break;
    }
  }
  return packages.filter((name) => PACKAGE.test(name));
}
