import { one } from "./page.ts";
import { writeSetting } from "./storage.ts";

export function setUpTheme(): void {
  const { dataset } = document.documentElement;
  const button = one(".theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (dataset.theme ? dataset.theme === "dark" : system.matches);
  const show = () => button.setAttribute("aria-pressed", String(isDark()));
  button.addEventListener("click", () => {
    // Going back to the system's theme follows the system again.
    dataset.theme = isDark() !== system.matches ? "" : isDark() ? "light" : "dark";
    writeSetting("theme", dataset.theme);
    show();
  });
  system.addEventListener("change", show);
  show();
}
