// The tools that open and arrange. None takes the focus, since the user may be typing.
import { type Connection, literal } from "../../connection/connection.ts";
import { findPane } from "../../connection/panes.ts";
import { query, type Shape } from "../../connection/records.ts";
import { Failure } from "../../os/failure.ts";
import { basename } from "../../os/paths.ts";
import { quote } from "../../os/quote.ts";
import * as listings from "../listings.ts";
import { PANE, schemaOf, SESSION, WINDOW } from "../listings.ts";
import { z } from "../sdk.ts";
import { paneArgument, pretty, sessionArgument, type Tool, tool, type ToolAnswer, windowArgument } from "../tool.ts";

const GEOMETRY: Shape<{ id: string; left: number; top: number; width: number; height: number }> = {
  id: ["pane_id", String],
  left: ["pane_left", Number],
  top: ["pane_top", Number],
  width: ["pane_width", Number],
  height: ["pane_height", Number],
};

async function geometry(connection: Connection, window: string, heading: string): Promise<ToolAnswer> {
  const panes = await query(connection, GEOMETRY, "list-panes", "-t", window);
  return { text: `${heading} Panes: ${pretty(panes)}`, data: { panes } };
}

function howToShow({ address }: Connection, name: string): string {
  if (address.backend === "wezterm") {
    return `It is detached, so no window has opened. To show it, run ${
      quote("claude-wez", "tmux", "attach", "-t", name)
    } ` +
      "in WezTerm, or choose the workspace of that name in WezTerm's launcher.";
  }
  const socket = basename(address.socket) === "default" ? [] : ["-S", address.socket];
  return `It is detached. To show it, run ${quote("tmux", ...socket, "attach", "-t", name)} in a terminal.`;
}

export const createSession: Tool = tool({
  name: "create-session",
  description: "Opens a detached session with one shell, and says how the user can show it. In WezTerm it has a " +
    "workspace of its own, and no window opens.",
  effect: "adds",
  doing: "creating session",
  input: { name: z.string().describe("Its name, in which : and . become _") },
  output: { session: schemaOf(SESSION), hint: z.string().describe("How the user can show it") },
  async run({ name }, { connection, terminal }) {
    const [session] = await terminal.startTmux(name)
      ? await listings.listSessions(await connection())
      : await query(await connection(), SESSION, "new-session", "-dP", "-s", literal(name));
    const hint = howToShow(await connection(), session.name);
    return { text: `Session created: ${pretty(session)}`, hint, data: { session, hint } };
  },
});

export const createWindow: Tool = tool({
  name: "create-window",
  description: "Opens a window with one shell in a session, in the background. In WezTerm that is a new tab.",
  effect: "adds",
  doing: "creating window",
  input: { sessionId: sessionArgument, name: z.string().describe("Its name") },
  output: { window: schemaOf(WINDOW) },
  async run({ sessionId, name }, call) {
    const connection = await call.connection();
    const session = await listings.sessionId(connection, sessionId);
    const [window] = await query(connection, WINDOW, "new-window", "-dP", "-t", `${session}:`, "-n", literal(name));
    return { text: `Window created: ${pretty(window)}`, data: { window } };
  },
});

export const splitPane: Tool = tool({
  name: "split-pane",
  description: "Splits a pane, and gives the new one, which runs a shell. The focus stays where it is.",
  effect: "adds",
  doing: "splitting pane",
  input: {
    paneId: paneArgument,
    direction: z.enum(["horizontal", "vertical"]).optional()
      .describe("horizontal puts the new pane to the right; vertical, the default, puts it below"),
    size: z.number().min(1).max(99).optional().describe("The new pane's share, in percent (default 50)"),
  },
  output: { pane: schemaOf(PANE) },
  async run({ paneId, direction, size }, call) {
    const connection = await call.connection();
    const { id } = await findPane(connection, paneId);
    const shape = [direction === "horizontal" ? "-h" : "-v", ...size ? ["-l", `${Math.round(size)}%`] : []];
    const [pane] = await query(connection, PANE, "split-window", "-dP", ...shape, "-t", id);
    return { text: `Pane split successfully. New pane: ${pretty(pane)}`, data: { pane } };
  },
});

export const selectLayout: Tool = tool({
  name: "select-layout",
  description: "Arranges a window's panes, and gives where each then is.",
  effect: "arranges",
  doing: "selecting layout",
  input: {
    windowId: windowArgument,
    layout: z.string().min(1).describe(
      "even-horizontal, even-vertical, main-horizontal, main-vertical, tiled, or a tmux layout string",
    ),
  },
  output: { panes: z.array(schemaOf(GEOMETRY)) },
  async run({ windowId, layout }, call) {
    const connection = await call.connection();
    const id = await listings.windowId(connection, windowId);
    await connection.run("select-layout", "-t", id, "--", layout);
    return await geometry(connection, id, "Layout applied.");
  },
});

const side = z.union([z.number().int().min(1), z.string().regex(/^\d+%?$/)]).optional();

export const resizePane: Tool = tool({
  name: "resize-pane",
  description: "Sets a pane's width, its height or both, or zooms it, and gives where each pane of its window then is.",
  effect: "arranges",
  doing: "resizing pane",
  input: {
    paneId: paneArgument,
    width: side.describe('Columns, or a share of the window such as "30%"'),
    height: side.describe('Rows, or a share of the window such as "30%"'),
    zoom: z.boolean().optional().describe("Whether the pane fills its window, hiding the others"),
  },
  output: { panes: z.array(schemaOf(GEOMETRY)) },
  async run({ paneId, width, height, zoom }, call) {
    if ((width ?? height ?? zoom) === undefined) throw new Failure("give a width, a height or zoom");
    const connection = await call.connection();
    const { id, window } = await findPane(connection, paneId);
    const size = [...width ? ["-x", `${width}`] : [], ...height ? ["-y", `${height}`] : []];
    // Any resize ends a zoom, so the -Z after it always starts one.
    await connection.runAll([["resize-pane", "-t", id, ...size], ...zoom ? [["resize-pane", "-Z", "-t", id]] : []]);
    return await geometry(connection, window, "Pane resized.");
  },
});
