// The tools that only look.
import { query } from "../../connection/records.ts";
import { Failure } from "../../os/failure.ts";
import * as listings from "../listings.ts";
import { capture, DEFAULT_HISTORY, PANE, schemaOf, SESSION, WINDOW } from "../listings.ts";
import { z } from "../sdk.ts";
import { echo, paneArgument, pretty, sessionArgument, type Tool, tool, windowArgument } from "../tool.ts";

export const listSessions: Tool = tool({
  name: "list-sessions",
  description: "Lists the terminal's sessions. In WezTerm a session is a window with its tabs.",
  effect: "reads",
  doing: "listing tmux sessions",
  input: {},
  output: { sessions: z.array(schemaOf(SESSION)) },
  async run(_args, call) {
    const connection = await call.connection();
    const sessions = await listings.listSessions(connection);
    call.terminal.noteSessionsListed(connection);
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
    return { text: session ? pretty(session) : `Session not found: ${echo(name)}`, data: { session } };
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
