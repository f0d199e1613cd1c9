import { stemmer } from "stemmer";

const MAX_WORD = 40;
const MAX_LABEL = 256;

/** What lies between ASCII spaces and punctuation. Bounded, since normalizing a run of accents takes quadratic time. */
const CHUNK = /[A-Za-z0-9+#\u0080-\uffff]{1,512}/g;
const WORD = /[a-z](?:\+\+|#(?![a-z0-9]))|[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
const UNSPACED_RUN =
  /([\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+)/u;

/** Letters that have no accent to remove, as people type them without the key. */
const PLAIN_LETTERS: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", đ: "d", ł: "l", ı: "i", ς: "σ" };

/** The stemmer would make each of these another common word. */
const NOT_PLURALS = new Set(["ios", "news"]);

export const STOP_WORDS = new Set(
  `a about after all also am an and any are as at be because been before being both but by can could d did do does
  doing don each for from had has have having he her here him his how i if in into is it its just ll m me might must
  my no nor not of on only or other our out over own re s shall she should so some such t than that the their them
  then there these they this those through to too up us ve very was we were what when where whether which while who
  whom why will with would you your`.split(/\s+/),
);

/** Words that phrase a request but do not name its subject. They are rare in skills, so they would look important. */
export const SMALL_TALK = new Set(
  `hi hello hey dear morning afternoon please kindly thanks thank appreciate appreciated sorry ok okay yes sure
  help helping helpful assist assistant need needs needed want wants wanted like love wish hope hoping wonder wondering
  curious think thinking guess know tell told ask asks asked asking say says said let try trying tried looking got
  going able stuck struggling figure question something anything someone anyone thing things stuff bit lot way
  actually basically really honestly maybe perhaps probably possible quick quickly good great nice
  now today yesterday tomorrow soon asap user boss colleague skill skills task following
  yeah yep nope fine cool perfect sounds looks worked works done continue proceed ahead again wait`.split(/\s+/),
);

/**
 * The background, which is English, cannot tell that the commonest words of other languages mean nothing. These are
 * German, Spanish, French, Portuguese, Italian, Dutch and Russian, less most of those that are English words too.
 */
const OTHER_STOP_WORDS = new Set(
  `der die das den dem ein eine einen einem einer und oder ist sind ich du wir mir mich uns mein meine unser unsere nicht
  fur von zu zum zur im auf aus bei wie warum bitte mal noch auch kannst es sich
  el la los las un una de del en y o que por para con se lo al mi mis su como este esta esto puedes favor hay
  le les des une et ou est je tu il nous moi mon ma mes ce cette ces dans sur avec pas ne au aux qui peux l j n qu
  um uma da dos na nos em e nao eu meu minha pra esse essa isso voce di della che non questo questa puoi
  het een ik voor niet op mijn deze dit naar kun
  и в на с не что как я мы мне это для по из к у о пожалуиста`.split(/\s+/),
);
/** The same for pairs of Japanese, Chinese and Korean characters: endings, particles and "please help me". */
const UNSPACED_STOP_WORD =
  /^\p{sc=Hiragana}+$|[的了吗呢吧我你把这那をがは]|^[请帮看一下个给怎么什为可以是不有没]+$|^[해줘주세요하고습니다어]+$/u;

export const hasMeaning = (word: string) => !STOP_WORDS.has(word);

/** Whether a word means nothing by itself, in any of the languages above. */
export function isFunctionWord(word: string): boolean {
  return STOP_WORDS.has(word) || OTHER_STOP_WORDS.has(word) || UNSPACED_STOP_WORD.test(word);
}

/** The source of a regular expression that matches what any of these does. */
export const anyOf = (...patterns: RegExp[]) => `(?:${patterns.map(({ source }) => source).join("|")})`;

export function isUnspaced(word: string): boolean {
  return UNSPACED_RUN.test(word);
}

/** The words of a whole text, in order, without its stop words. */
export function wordsIn(text: string): string[] {
  return allWordsIn(text).filter(hasMeaning);
}

export const termsIn = (text: string) => new Set(wordsIn(text).map(termOf));

export function allWordsIn(text: string): string[] {
  return (text.match(CHUNK) ?? []).flatMap(allWordsOf);
}

/** The words of a chunk that carry meaning. */
export function wordsOf(chunk: string): string[] {
  return allWordsOf(chunk).filter(hasMeaning);
}

/** Without case or accents. A script without spaces gives its overlapping pairs. */
function allWordsOf(chunk: string): string[] {
  if (/^[A-Za-z0-9]+$/.test(chunk)) return [chunk.slice(0, MAX_WORD).toLowerCase()];
  return fold(chunk)
    .split(UNSPACED_RUN)
    .flatMap((run, index) => (run.match(WORD) ?? []).flatMap(index % 2 === 1 ? pairsOf : spelledOut));
}

/** Han characters are words on their own too. They are indexed, so that a query of one character finds them. */
export function ideographsOf(text: string): string[] {
  return text.match(/\p{Ideographic}/gu) ?? [];
}

/** What the forms of a word have in common. */
export function termOf(word: string): string {
  // The stemmer gives "adding" the stem of "ads".
  if (/^[aeo](.)\1(ed|ing)$/.test(word)) return word.slice(0, 3);
  return /^[a-z]+$/.test(word) && !NOT_PLURALS.has(word) ? stemmer(word) : word;
}

export function fold(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]|\u00ad|\p{Variation_Selector}/gu, "")
    .replace(/[ßæœøđłıς]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize("NFC");
}

/** Two categories, tags or authors are the same when this is: "On Call" and "on-call". */
export function labelKey(label: string): string {
  return fold(label.slice(0, MAX_LABEL))
    .trim()
    .replace(/[\s_-]+/g, " ");
}

/** An id has to write C# as csharp and C++ as cpp, so those are the same words. */
function spelledOut(word: string): string {
  return word.slice(0, MAX_WORD).replace("#", "sharp").replace("++", "pp");
}

function pairsOf(run: string): string[] {
  const characters = [...run];
  if (characters.length === 1) return characters;
  return characters.slice(1).map((second, index) => characters[index] + second);
}
