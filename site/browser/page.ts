// What the page's scripts share.

export const root = new URL(document.documentElement.dataset.root ?? "/", location.href);

/** An element that the page is known to have. */
export function one<Found extends HTMLElement>(selector: string, within: ParentNode = document): Found {
  return within.querySelector(selector) as Found;
}

export function all<Found extends HTMLElement>(selector: string, within: ParentNode = document): Found[] {
  return [...within.querySelectorAll<Found>(selector)];
}

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
) {
  return Object.assign(document.createElement(tag), properties);
}

/** Has screen readers read a message out. */
export function announce(message: string): void {
  one("#announcer").textContent = message;
}
