import { readFileSync } from "node:fs";

/** The code blocks of docs/web.md in one language. */
export function snippets(language: string): string[] {
  const page = readFileSync(new URL("../../../docs/web.md", import.meta.url), "utf8").replaceAll("\r", "");
  return [...page.matchAll(/^```(\w+)\n(.*?)^```/gms)].filter((it) => it[1] === language).map((it) => it[2]);
}
