// The tools that close things. None closes the pane that the server's own client runs in.
import type { Connection } from "../../connection/connection.ts";
import { findPane, listPanes } from "../../connection/panes.ts";
import { query } from "../../connection/records.ts";
import { Failure } from "../../os/failure.ts";
import { PANE, sessionId, windowId } from "../listings.ts";
import { z } from "../sdk.ts";
import { clientPanes } from "../terminal.ts";
import { paneArgument, sessionArgument, type Tool, tool, type ToolAnswer, windowArgument } from "../tool.ts";

const SPARES = "In WezTerm, panes that the user opened by hand stay open; kill-pane closes one of those.";
const KILLED = { killed: z.string().describe("The id of what was closed") };

async function kill(
  connection: Connection,
  kind: "Session" | "Window" | "Pane",
  id: string,
  asked: string,
): Promise<ToolAnswer> {
  const doomed = kind === "Pane"
    ? [{ id }]
    : await query(connection, PANE, "list-panes", ...kind === "Session" ? ["-s"] : [], "-t", id);
  const own = (await clientPanes(connection)).find((pane) => doomed.some((each) => each.id === pane.id));
  if (own) throw new Failure(`refusing to close ${own.id}, the pane that this server's own client runs in`);
  const { warning } = await connection.runAll([[`kill-${kind.toLowerCase()}`, "-t", id]]);
  // A warning may be about panes that were spared. Without one, the kill may have ended the terminal.
  const remaining = warning === "" ? [] : await listPanes(connection);
  const isSpared = remaining.some((pane) => doomed.some((each) => each.id === pane.id));
  if (isSpared) throw new Failure(warning.replace("kill-pane -t", "kill-pane"));
  return { text: `${kind} ${asked} has been killed`, data: { killed: id } };
}

export const killSession: Tool = tool({
  name: "kill-session",
  description: `Closes a session, ending the programs in all its panes. ${SPARES}`,
  effect: "kills",
  doing: "killing session",
  input: { sessionId: sessionArgument },
  output: KILLED,
  async run(args, call) {
    const connection = await call.connection();
    return await kill(connection, "Session", await sessionId(connection, args.sessionId), args.sessionId);
  },
});

export const killWindow: Tool = tool({
  name: "kill-window",
  description: `Closes a window, ending the programs in all its panes. ${SPARES}`,
  effect: "kills",
  doing: "killing window",
  input: { windowId: windowArgument },
  output: KILLED,
  async run(args, call) {
    const connection = await call.connection();
    return await kill(connection, "Window", await windowId(connection, args.windowId), args.windowId);
  },
});

export const killPane: Tool = tool({
  name: "kill-pane",
  description: "Closes a pane, ending its program.",
  effect: "kills",
  doing: "killing pane",
  input: { paneId: paneArgument },
  output: KILLED,
  async run({ paneId }, call) {
    const connection = await call.connection();
    return await kill(connection, "Pane", (await findPane(connection, paneId)).id, paneId);
  },
});
