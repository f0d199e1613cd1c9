import { afterAll, describe, expect, onTestFinished } from "vitest";
import { lacksBrowser, launchBrowser } from "../../support/browser.ts";
import { harbour, hostedBuild } from "../fixture.ts";

export const [browser, site] = lacksBrowser ? [] : await Promise.all([launchBrowser(), hostedBuild(harbour())]);
afterAll(() => Promise.all([browser?.close(), site?.close()]));

export const inBrowser = describe.skipIf(lacksBrowser);
export const poll = (read) => expect.poll(read, { timeout: 30_000 });
export const hits = (page) => page.locator("#results li > a").allTextContents();

/**
 * A new visitor. An error, a breach of the policy or a request to another origin fails the test. With `failsRequests`,
 * errors in the console are expected.
 */
export async function visit(path, { failsRequests, ...options } = {}) {
  const url = new URL(path, site.url);
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
  const problems = [];
  if (!failsRequests) {
    context.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    context.on("weberror", (error) => problems.push(error.error().message));
  }
  context.on("request", (request) => new URL(request.url()).origin === url.origin || problems.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(problems).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(url.href);
  return page;
}

/** Goes to an address that has no file, which a real host answers with 404.html. */
export async function gotoMissing(page, path) {
  await page.route(site.url + path, (route) =>
    route.fulfill({ contentType: "text/html", body: site.read("404.html") }),
  );
  await page.goto(site.url + path, { waitUntil: "commit" });
}

export async function copied(page, name) {
  await page.getByRole("button", { name }).click();
  await page.getByRole("status").getByText("Copied").waitFor({ state: "attached" });
  return page.evaluate(() => navigator.clipboard.readText());
}
