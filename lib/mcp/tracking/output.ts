// A tracked command's output, read from its pane between its markers.
import type { Connection } from "../../connection/connection.ts";
import { readLines } from "../../connection/panes.ts";
import { decode, encode } from "../../os/bytes.ts";
import { poll } from "../../os/wait.ts";
import { ANY_MARKER, markerOf } from "./script.ts";

export const MAX_OUTPUT: number = 2 ** 20;
/** Most output is within this many rows above the screen, and the whole scrollback is slow to read. */
const NEAR = 100;
/** The shell reports its end before the terminal has drawn everything. */
const DRAW_TIMEOUT = 5000;

export interface Output {
  text: string;
  /** Says what is missing. */
  note?: string;
}

function limited({ text, note }: Output): Output {
  const bytes = encode(text);
  if (bytes.length <= MAX_OUTPUT) return { text, note };
  let from = bytes.length - MAX_OUTPUT;
  while ((bytes[from] & 0xc0) === 0x80) from++;
  return { text: decode(bytes.subarray(from)), note: "output truncated: only its last 1 MB is kept" };
}

/** With `hasEnded` false, what there is so far. */
export async function readOutput(connection: Connection, pane: string, id: string, hasEnded: boolean): Promise<Output> {
  const [start, end] = [markerOf(id, "start"), markerOf(id, "end")];
  const read = (history: number): Promise<string> => readLines(connection, pane, history);
  const before = (text: string): string => {
    // The end marker is written after a newline of its own.
    const at = text.lastIndexOf(end);
    return at < 0
      ? text.trimEnd()
      : text.slice(0, at).replace(/ *\n *$/, (tail) => tail.split("\n")[0]).replace(/\n$/, "");
  };
  const after = (text: string, at: number): string => text.slice(text.indexOf("\n", at) + 1);

  let text = "";
  await poll(async () => (text = await read(NEAR)).includes(end) || !hasEnded, {
    timeout: DRAW_TIMEOUT,
    interval: 100,
  });
  if (!text.includes(start)) text = await read(Infinity);
  if (text.includes(start)) return limited({ text: before(after(text, text.indexOf(start))) });
  if (hasEnded && !text.includes(end)) {
    return { text: "", note: "output lost: the pane was cleared before it was read" };
  }

  // Blank rows at the bottom show that nothing has scrolled since the screen was cleared.
  if (/\n *\n *\n$/.test(text)) {
    return limited({ text: before(await read(0)), note: "the screen was cleared; any output before that is gone" });
  }
  const own = before(text);
  const earlier = [...own.matchAll(ANY_MARKER)].at(-1);
  const note = "output truncated: its start is no longer in the pane's scrollback";
  return limited({ text: earlier ? after(own, earlier.index) : own, note });
}
