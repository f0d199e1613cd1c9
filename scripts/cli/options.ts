import { Argument, InvalidArgumentError, Option } from "commander";

export const sourcesArgument = () =>
  new Argument("[source...]", "folders, git URLs or manifest.json URLs (default: $SKILLQUAY_SOURCE, else .)");

export const fromOption = () =>
  new Option("--from <source>", "a folder, git URL or manifest.json; repeat for several").argParser(collect);

export const refOption = () => new Option("--ref <ref>", "the branch, tag or commit of the first source");

export const historyOption = () => new Option("--history <from>", 'offer past versions from this commit on, or "all"');

export const projectOption = () =>
  new Option("--project", "take relative sources from the top folder of the project that this runs in");

export const formatOption = (...formats: [string, ...string[]]) =>
  new Option("--format <format>", "how to print the result").choices(formats).default(formats[0]);

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(value: string): number {
  if (!/^-?\d+$/.test(value)) throw new InvalidArgumentError("Expected a whole number.");
  return Number(value);
}

export function count(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError("Expected a whole number, 0 or more.");
  return Number(value);
}
