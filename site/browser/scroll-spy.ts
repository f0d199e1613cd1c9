import { all } from "./page.ts";

/** Just below the bar, where a link to a section puts it. */
const READING_LINE = 100;

/** Marks, in each list of a page's own sections, the one that is being read. */
export function highlightCurrentSection(): void {
  for (const list of all(".contents, .text .bar nav")) {
    const links = all<HTMLAnchorElement>("a", list);
    const isReached = ({ hash }: HTMLAnchorElement) => {
      const section = document.getElementById(decodeURIComponent(hash.slice(1)));
      return section && section.getBoundingClientRect().top < READING_LINE;
    };
    addEventListener("scroll", () => {
      const here = links.findLast(isReached) ?? links[0];
      for (const link of links) link.classList.toggle("here", link === here);
    });
  }
}
