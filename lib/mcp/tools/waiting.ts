// The tool that waits for a pane to show something.
import type { Connection } from "../../connection/connection.ts";
import { findPane, readLines } from "../../connection/panes.ts";
import { Failure } from "../../os/failure.ts";
import { searchInThread } from "../../os/time-limit.ts";
import { clock, poll } from "../../os/wait.ts";
import { DEFAULT_HISTORY } from "../listings.ts";
import { NewLines } from "../new-lines.ts";
import { z } from "../sdk.ts";
import { paneArgument, timeoutArgument, type Tool, tool } from "../tool.ts";

const WAIT_TIMEOUT = 30;
const INTERVAL = 250;
/** A burst of output may end just as the one before it did. */
const REREAD_INTERVAL = 2000;
/** How many of the pane's lines a time-out's error shows. */
const LAST_LINES = 20;
const MATCH_TIMEOUT = 1000;
/** Compiling a pattern can't be interrupted, so its length is limited. */
const MAX_PATTERN = 10_000;

/** Where a regular expression first matches, or -1. */
async function firstMatch(source: string, text: string): Promise<number> {
  if (source.length > MAX_PATTERN) {
    throw new Failure(`the regular expression is too long: the limit is ${MAX_PATTERN} characters`);
  }
  const at = await searchInThread(MATCH_TIMEOUT, new RegExp(source, "m"), text);
  if (at !== undefined) return at;
  throw new Failure(`the regular expression is too slow: a match may take ${MATCH_TIMEOUT / 1000} second`);
}

/** Reads all of a pane's text. That is slow, so the last reading serves for a while if the pane's end is the same. */
function readerOf(connection: Connection, id: string): () => Promise<string> {
  let last: { end: string; all: string; time: number } | undefined;
  return async () => {
    const end = await readLines(connection, id, DEFAULT_HISTORY);
    if (last?.end !== end || clock() - last.time >= REREAD_INTERVAL) {
      last = { end, all: await readLines(connection, id, Infinity), time: clock() };
    }
    return last.all;
  };
}

function lineAt(text: string, at: number): string {
  return text.slice(0, at).split("\n").at(-1) + text.slice(at).split("\n", 1)[0];
}

/** The typed lines that would be found themselves. A busy or starting shell may show them only after the wait began. */
async function misleadingLines(typed: string, search: (text: string) => Promise<number>): Promise<string[]> {
  const misleading = [];
  for (const line of typed.split(/[\r\n]/).map((each) => each.trim())) {
    if (line !== "" && await search(line) >= 0) misleading.push(line);
  }
  return misleading;
}

export const waitForText: Tool = tool({
  name: "wait-for-text",
  description: "Waits until a pane shows some text, such as a server's ready line, and gives the line that has it. " +
    "Text that is there already counts, a command that was just typed included, unless newOnly is set.",
  effect: "reads",
  doing: "waiting for text",
  input: {
    paneId: paneArgument,
    text: z.string().min(1).describe("What to wait for"),
    regex: z.boolean().optional().describe(
      "Take the text as a JavaScript regular expression, with ^ and $ at each line",
    ),
    newOnly: z.boolean().optional().describe(
      "Look only at lines that appear or change after this call starts, and not at the text that was last typed",
    ),
    timeout: timeoutArgument(WAIT_TIMEOUT),
  },
  output: { found: z.boolean(), line: z.string().optional() },
  async run({ paneId, text, regex, newOnly, timeout = WAIT_TIMEOUT }, call) {
    const connection = await call.connection();
    const { id } = await findPane(connection, paneId);
    const read = readerOf(connection, id);
    const search = (within: string): Promise<number> =>
      regex ? firstMatch(text, within) : Promise.resolve(within.indexOf(text));

    const newLines = newOnly ? new NewLines(await read()) : undefined;
    const typed = newOnly ? await misleadingLines(call.typed.lastIn(id), search) : [];
    const isOutput = (line: string): boolean => !typed.some((each) => line.includes(each));
    if (newOnly) call.progress(`waiting for new output in ${id}`);

    let shown = "";
    const found = await poll(async () => {
      shown = await read();
      const searched = newLines ? newLines.in(shown).filter(isOutput).map((line) => `${line}\n`).join("") : shown;
      const at = await search(searched);
      return at >= 0 && searched !== "" && { line: lineAt(searched, at) };
    }, { timeout: timeout * 1000, interval: INTERVAL, signal: call.signal });
    if (found) return { text: `Found: ${found.line}`, data: { found: true, line: found.line } };
    const tail = shown.trimEnd().split("\n").slice(-LAST_LINES).join("\n");
    const what = newOnly ? "it in new output" : "it";
    throw new Failure(`timed out: pane ${id} did not show ${what} within ${timeout} seconds. Its last lines:\n${tail}`);
  },
});
