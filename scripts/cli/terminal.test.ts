import { expect, onTestFinished, test, vi } from "vitest";
import { print, showProgress } from "./terminal.ts";

test("progress shows on a terminal after two seconds, counts a wait, and gives way to the result", () => {
  vi.useFakeTimers();
  const written = [];
  for (const stream of [process.stderr, process.stdout])
    vi.spyOn(stream, "write").mockImplementation((text) => written.push(text) > 0);
  const { isTTY } = process.stderr;
  onTestFinished(() => {
    Object.assign(process.stderr, { isTTY });
    vi.restoreAllMocks();
    vi.useRealTimers();
  });
  process.stderr.isTTY = true;

  showProgress("Fetching", 0, 1);
  vi.advanceTimersByTime(1900);
  expect(written).toEqual([]);
  vi.advanceTimersByTime(1200);
  expect(written.at(-1)).toBe("\rFetching, 3 s\x1b[K");
  showProgress("Installing", 5, 5);
  print("Done");
  vi.advanceTimersByTime(5000);
  expect(written.slice(-3)).toEqual(["\rInstalling 5/5\x1b[K", "\r\x1b[K", "Done\n"]);
});
