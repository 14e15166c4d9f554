// Finds a lost teammate's conversation. Only its transcript says which that is, and none of this is documented.
import { SESSION_ID } from "../agents/arguments.ts";
import type { Teammate } from "../agents/claude-code.ts";
import { type Entry, ID } from "../agents/entry.ts";
import { decode } from "../os/bytes.ts";
import { attempt } from "../os/failure.ts";
import { glob, stat } from "../os/paths.ts";

/** A teammate's name is on every message, so the start of a transcript is enough. */
const HEAD = 256 * 1024;

function isBy(path: string, { name, team }: Teammate): boolean {
  using file = Deno.openSync(path);
  const bytes = new Uint8Array(HEAD);
  const lines = decode(bytes.subarray(0, file.readSync(bytes) ?? 0)).split("\n");
  return lines.filter((line) => line.includes('"agentName"')).some((line) => {
    const message = attempt(() => JSON.parse(line));
    return message?.agentName === name && message.teamName === team;
  });
}

/** The id of its latest transcript. `since` is when its WezTerm started, by `Date.now()`. */
export function teammatesSession(
  { transcript }: Entry,
  home: string | undefined,
  teammate: Teammate,
  since: number,
): string | undefined {
  if (!transcript || !home) return undefined;
  const recent = glob(transcript.replaceAll(ID, "*"), home)
    .map((path) => ({ path, time: Number(stat(path)?.mtime ?? 0) }))
    .filter(({ time }) => time >= since)
    .sort((a, b) => b.time - a.time);
  const id = recent.find(({ path }) => attempt(() => isBy(path, teammate)))?.path.match(/([^/]+)\.jsonl$/)?.[1];
  return SESSION_ID.test(id ?? "") ? id : undefined;
}
