import { expect, test } from "vitest";
import { catalogInMemory, TEAM_SKILLS } from "../../test/support/search-catalog.ts";
import { judgePrompt, suggestSkills } from "./prompt/suggest.ts";
import { searchCatalog } from "./search.ts";

const withFields = (byId) => catalogInMemory(TEAM_SKILLS.map((skill) => ({ ...skill, ...byId[skill.id] })));
const withExamples = (examples) => withFields({ "kubernetes-debug": { examples } });
const idsOf = (hits) => hits.map(({ skill }) => skill.id);
const suggest = async (catalog, prompt) => idsOf(await suggestSkills(catalog, prompt));
const find = async (catalog, query) => idsOf((await searchCatalog(catalog, { query })).results[0].hits);

const EXAMPLES = [
  "the container keeps restarting",
  "checkout got oomkilled again",
  "my container is stuck and never comes up",
  "why does the worker restart every minute",
  "rollout hangs forever",
];

test.each([
  ["the payments container restarts all the time", EXAMPLES],
  ["der Behälter startet dauernd neu", ["mein Behälter startet ständig neu"]],
  ["контейнер опять постоянно перезапускается", ["контейнер постоянно перезапускается"]],
  ["容器为什么一直重启", ["帮我看看容器一直重启"]],
  ["コンテナがまた再起動した", ["コンテナが再起動を繰り返すので調べてください"]],
  ["컨테이너 재시작 문제", ["컨테이너가 계속 재시작해요"]],
  ["ทำไมคอนเทนเนอร์รีสตาร์ท", ["คอนเทนเนอร์รีสตาร์ทตลอดเวลา"]],
])("examples bring a skill up for %j, as a prompt and as a query", async (text, examples) => {
  expect(await suggest(withExamples([]), text)).toEqual([]);
  expect(await suggest(withExamples(examples), text)).toEqual(["kubernetes-debug"]);
  expect((await find(withExamples(examples), text))[0]).toBe("kubernetes-debug");
});

test.each([
  ["thanks, that worked again", ["thanks, it worked before but is stuck again"]],
  ["kannst du mir bitte ein Gedicht schreiben", ["kannst du mir bitte ein Protokoll vom Behälter holen"]],
  ["帮我看一下这个菜谱", ["帮我看一下这个容器"]],
  ["天気を教えてください", ["コンテナを調べてください"]],
])("an example's way of asking does not bring its skill up for %j", async (prompt, examples) => {
  expect(await suggest(withExamples(examples), prompt)).toEqual([]);
});

test("more examples make a passing word count for less, and the skill still comes up", async () => {
  const more = (count) => Array.from({ length: count }, (_, n) => `container ${n} restarting since w${n}`);
  const fits = [];
  for (const count of [0, 5, 45, 195]) {
    const catalog = withExamples([...EXAMPLES, ...more(count)]);
    fits.push((await judgePrompt(catalog, "restyle the checkout button", {})).match.fit);
    expect(await suggest(catalog, "the container keeps restarting")).toEqual(["kubernetes-debug"]);
  }
  expect(fits).toEqual(fits.toSorted((a, b) => b - a));
});

test("repeats of an example, and examples of no words, change nothing", async () => {
  const bytesOf = async (examples) => (await withExamples(examples).searchIndex()).bytes;
  expect(await bytesOf([...EXAMPLES, "Rollout hangs, forever!", "?", "is it"])).toEqual(await bytesOf(EXAMPLES));
});

test.each([[EXAMPLES], [["the kubernets pod keeps restarting"]]])(
  "leaving an example out gives just what an index that lacks it gives: %#",
  async (examples) => {
    const others = { "audit-dependencies": { examples: ["the container has a cve", examples[0]] } };
    const rankedIn = async (own, text, withoutExampleOf) => {
      const catalog = withFields({ ...others, "kubernetes-debug": { examples: own } });
      return (await judgePrompt(catalog, text, { withoutExampleOf })).match.ranked;
    };
    for (const text of examples) {
      const lacking = await rankedIn(
        examples.filter((other) => other !== text),
        text,
      );
      expect(await rankedIn(examples, text, "kubernetes-debug")).toEqual(lacking);
      expect(await rankedIn(examples, text)).not.toEqual(lacking);
    }
  },
);

test("a word that only an example has is no typo", async () => {
  const { results, notes } = await searchCatalog(withExamples(["reveiw"]), { query: "reveiw" });
  expect([idsOf(results[0].hits), notes]).toEqual([["kubernetes-debug"], []]);
});

test("when_to_use counts as the description does", async () => {
  const catalog = withFields({ review: { whenToUse: "When someone shares an RFC or a whiteboard sketch." } });
  expect(await suggest(catalog, "here is my RFC sketch")).toEqual(["review"]);
  expect(await find(catalog, "whiteboard")).toEqual(["review"]);
});
