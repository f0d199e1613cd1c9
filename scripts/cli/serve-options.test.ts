import { Command } from "commander";
import { expect, test } from "vitest";
import { duration, httpOptions } from "./serve-options.ts";

test.each(
  Object.entries({
    "30s": 30_000,
    30: 30_000,
    "5m": 300_000,
    "5 Minutes": 300_000,
    "1h30m": 5_400_000,
    "1.5h": 5_400_000,
    "250ms": 250,
    "1d": 86_400_000,
    0: 0,
    off: 0,
  }),
)("%j is %i ms", (typed, ms) => expect(duration(typed)).toBe(ms));

test.each(["", "soon", "-5s", "5 parsecs", "30 days"])("%j is no duration", (typed) => {
  expect(() => duration(typed)).toThrow(/^Expected/);
});

function parse(...args) {
  const command = new Command().exitOverride().configureOutput({ writeErr() {} });
  for (const option of httpOptions) command.addOption(option);
  return command.parse(args, { from: "user" }).opts();
}

test("hosts and origins are taken as people paste them", () => {
  const hosts = ["--allowed-host", "A.example.com:443, b.example.com", "--allowed-host", "https://c.example.com/mcp"];
  expect(parse(...hosts, "--allowed-origin", "https://App.example.com:443/", "--host", "[::1]")).toEqual({
    allowedHosts: ["a.example.com", "b.example.com", "c.example.com"],
    allowedOrigins: ["https://app.example.com"],
    host: "::1",
  });
});

test.each([
  ["--allowed-host", "*.example.com"],
  ["--allowed-origin", "app.example.com"],
  ["--allowed-origin", "localhost:3000"],
  ["--host", ""],
  ["--port", "65536"],
  ["--rate-limit", "-1"],
])("%s %j is refused", (...args) => expect(() => parse(...args)).toThrow(/Expected/));
