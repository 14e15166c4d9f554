// A tracked command's output, read from its pane between its markers.
import type { Connection } from "../../connection/connection.ts";
import { readLines } from "../../connection/panes.ts";
import { decode, encode } from "../../os/bytes.ts";
import { poll } from "../../os/wait.ts";
import { markerPattern } from "./script.ts";

const MAX_OUTPUT: number = 2 ** 20;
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

interface Span {
  from: number;
  to: number;
}

/** Where the last such marker is. With no id, any command's counts. */
function findMarker(text: string, id: string | undefined, edge: "start" | "end"): Span | undefined {
  const match = [...text.matchAll(markerPattern(id, edge))].at(-1);
  return match && { from: match.index, to: match.index + match[0].length };
}

/** The lines below the one that holds an offset. */
function below(text: string, at: number): string {
  const newline = text.indexOf("\n", at);
  return newline < 0 ? "" : text.slice(newline + 1);
}

/** The text up to a command's end marker, without the output's last newline. */
function upToEnd(text: string, id: string): string {
  const end = findMarker(text, id, "end");
  if (!end) return text.trimEnd();
  // The marker is written after a newline of its own.
  return text.slice(0, end.from).replace(/\n *$/, "").replace(/\n$/, "");
}

/** With `hasEnded` false, what there is so far. */
export async function readOutput(connection: Connection, pane: string, id: string, hasEnded: boolean): Promise<Output> {
  const read = (history: number): Promise<string> => readLines(connection, pane, history);

  let text = "";
  await poll(async () => {
    text = await read(NEAR);
    return !hasEnded || findMarker(text, id, "end");
  }, { timeout: DRAW_TIMEOUT, interval: 100 });
  if (!findMarker(text, id, "start")) text = await read(Infinity);

  // The first is the command's own, since a command that prints its pane's text repeats the marker.
  const start = text.search(markerPattern(id, "start"));
  if (start >= 0) return limited({ text: upToEnd(below(text, text.indexOf("]", start)), id) });
  if (hasEnded && !findMarker(text, id, "end")) {
    return { text: "", note: "output lost: the pane was cleared before it was read" };
  }

  // Blank rows at the bottom show that nothing has scrolled since the screen was cleared.
  if (/\n *\n *\n$/.test(text)) {
    const note = "the screen was cleared; any output before that is gone";
    return limited({ text: upToEnd(await read(0), id), note });
  }
  const own = upToEnd(text, id);
  const earlier = [findMarker(own, undefined, "start"), findMarker(own, undefined, "end")].flatMap((each) =>
    each?.to ?? []
  );
  const note = "output truncated: its start is no longer in the pane's scrollback";
  return limited({ text: earlier.length > 0 ? below(own, Math.max(...earlier)) : own, note });
}
