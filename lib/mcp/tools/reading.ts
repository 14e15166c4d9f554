// The tools that only look.
import { findPane, readLines } from "../../connection/panes.ts";
import { query } from "../../connection/records.ts";
import { Failure } from "../../os/failure.ts";
import { poll } from "../../os/wait.ts";
import * as listings from "../listings.ts";
import { capture, DEFAULT_HISTORY, PANE, schemaOf, SESSION, WINDOW } from "../listings.ts";
import { firstMatch } from "../pattern.ts";
import { z } from "../sdk.ts";
import { paneArgument, pretty, sessionArgument, timeoutArgument, type Tool, tool, windowArgument } from "../tool.ts";

const WAIT_TIMEOUT = 30;

export const listSessions: Tool = tool({
  name: "list-sessions",
  description: "Lists the terminal's sessions. In WezTerm a session is a window of the desktop.",
  effect: "reads",
  doing: "listing tmux sessions",
  input: {},
  output: { sessions: z.array(schemaOf(SESSION)) },
  async run(_args, { connection }) {
    const sessions = await listings.listSessions(await connection());
    return { text: pretty(sessions), data: { sessions } };
  },
});

export const findSession: Tool = tool({
  name: "find-session",
  description: "Gives the session that has exactly this name, or says that there is none.",
  effect: "reads",
  doing: "finding tmux session",
  input: { name: z.string().describe("The session's whole name") },
  output: { session: schemaOf(SESSION).nullable() },
  async run({ name }, { connection }) {
    const session = await listings.findSession(await connection(), name) ?? null;
    return { text: session ? pretty(session) : `Session not found: ${name}`, data: { session } };
  },
});

export const listWindows: Tool = tool({
  name: "list-windows",
  description: "Lists a session's windows. In WezTerm a window is a tab.",
  effect: "reads",
  doing: "listing windows",
  input: { sessionId: sessionArgument },
  output: { windows: z.array(schemaOf(WINDOW)) },
  async run({ sessionId }, call) {
    const connection = await call.connection();
    const windows = await query(
      connection,
      WINDOW,
      "list-windows",
      "-t",
      await listings.sessionId(connection, sessionId),
    );
    return { text: pretty(windows), data: { windows } };
  },
});

export const listPanes: Tool = tool({
  name: "list-panes",
  description: "Lists a window's panes.",
  effect: "reads",
  doing: "listing panes",
  input: { windowId: windowArgument },
  output: { panes: z.array(schemaOf(PANE)) },
  async run({ windowId }, call) {
    const connection = await call.connection();
    const panes = await query(connection, PANE, "list-panes", "-t", await listings.windowId(connection, windowId));
    return { text: pretty(panes), data: { panes } };
  },
});

export const capturePane: Tool = tool({
  name: "capture-pane",
  description: "Gives the text on a pane's screen, with some of its scrollback.",
  effect: "reads",
  doing: "capturing pane content",
  input: {
    paneId: paneArgument,
    lines: z.coerce.string().optional().describe(
      `Rows of scrollback to add above the screen (default ${DEFAULT_HISTORY})`,
    ),
    colors: z.boolean().optional().describe("Keep colours and attributes, as escape sequences"),
  },
  output: { content: z.string() },
  async run({ paneId, lines, colors = false }, { connection }) {
    if (lines && !/^\s*\d+\s*$/.test(lines)) {
      throw new Failure(`lines must be a whole number, not ${JSON.stringify(lines)}`);
    }
    const content = await capture(await connection(), paneId, lines ? Number(lines) : DEFAULT_HISTORY, colors);
    return { text: content || "No content captured", data: { content } };
  },
});

export const waitForText: Tool = tool({
  name: "wait-for-text",
  description: "Waits until a pane shows some text, such as a server's ready line, and gives the line that has it. " +
    "Text that is there already counts.",
  effect: "reads",
  doing: "waiting for text",
  input: {
    paneId: paneArgument,
    text: z.string().min(1).describe("What to wait for"),
    regex: z.boolean().optional().describe(
      "Take the text as a JavaScript regular expression, with ^ and $ at each line",
    ),
    timeout: timeoutArgument(WAIT_TIMEOUT),
  },
  output: { found: z.boolean(), line: z.string().optional() },
  async run({ paneId, text, regex, timeout = WAIT_TIMEOUT }, call) {
    const connection = await call.connection();
    const { id } = await findPane(connection, paneId);
    let shown = "";
    const line = await poll(async () => {
      shown = await readLines(connection, id, DEFAULT_HISTORY);
      const at = regex ? firstMatch(text, shown) : shown.indexOf(text);
      return at >= 0 && [shown.slice(0, at).split("\n").at(-1) + shown.slice(at).split("\n", 1)[0]];
    }, { timeout: timeout * 1000, interval: 250, signal: call.signal });
    if (line) return { text: `Found: ${line[0]}`, data: { found: true, line: line[0] } };
    const tail = shown.trimEnd().split("\n").slice(-20).join("\n");
    throw new Failure(`timed out: pane ${id} did not show it within ${timeout} seconds. Its last lines:\n${tail}`);
  },
});
