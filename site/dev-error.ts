import { shortHash } from "../catalog/base/digest.ts";
import { escapeMarkup } from "./render/escape.ts";

/**
 * What `dev` shows in place of a page that it cannot make. It uses none of the site's files, since making those may be
 * what failed. It asks for its own address each second, and reloads once the answer is another.
 */
export function errorPage(reason: string): string {
  const id = `error-${shortHash(reason)}`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>This page cannot be shown</title>
<style>main { max-width: 42rem; margin: 15vh auto; padding: 0 1.25rem; font: 1.0625rem/1.5 system-ui; overflow-wrap: anywhere }</style>
<main id="${id}">
  <h1>This page cannot be shown</h1>
  <p role="alert">${escapeMarkup(reason)}</p>
  <p>It comes back by itself once that is put right.</p>
</main>
<script type="module">
  let answer;
  do {
    await new Promise((resolve) => setTimeout(resolve, 1000));
    answer = await fetch("").then((response) => response.text()).catch(() => "${id}");
  } while (answer.includes("${id}"));
  location.reload();
</script>
</html>
`;
}
