/** Claude Code runs !`command`, and a block that opens with ```!, while it loads a skill's text. */
export const LOAD_COMMANDS = [/!(?<=(?:^|\s)!)`([^`]+)`/g, /```![ \t]*\n?(.*?)(?:```|$)/gs];
