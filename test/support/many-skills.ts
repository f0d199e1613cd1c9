import { skillMd } from "./files.ts";

const VERBS = "review deploy migrate audit profile document translate summarize monitor package debug estimate".split(
  " ",
);
const THINGS = "invoice cluster database contract website pipeline roadmap dataset firewall newsletter".split(" ");
const PLACES = ["cloud", "mobile", "legacy", "partner"];

/** Up to 480 ids of three words, which cost as many tokens as public skills' do. */
export const idsOf = (count) =>
  Array.from(
    { length: count },
    (_, at) => `${VERBS[at % 12]}-${PLACES[Math.floor(at / 120)]}-${THINGS[Math.floor(at / 12) % 10]}`,
  );

export function catalogOf(count) {
  const description = (id) =>
    `Helps to ${id.replaceAll("-", " the ")}. ${"Use it when the team asks for this by any other name. ".repeat(6)}`;
  return Object.fromEntries(
    idsOf(count).map((id) => [`skills/${id}/SKILL.md`, skillMd(id, { description: description(id) })]),
  );
}
