// The tools that close things. None closes the pane that the server's own client runs in.
import type { Connection } from "../../connection/connection.ts";
import { findPane, listPanes } from "../../connection/panes.ts";
import { query } from "../../connection/records.ts";
import { Failure } from "../../os/failure.ts";
import { PANE, sessionId, windowId } from "../listings.ts";
import { z } from "../sdk.ts";
import { clientPanes } from "../terminal.ts";
import { paneArgument, sessionArgument, type Tool, tool, windowArgument } from "../tool.ts";

const SPARES = "In WezTerm, panes that the user opened by hand stay open; kill-pane closes one of those.";

type Killable = "Session" | "Window" | "Pane";

async function kill(connection: Connection, kind: Killable, id: string): Promise<void> {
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
}

/** `find` gives the id of what the tool's argument names. */
function killer(kind: Killable, argument: z.ZodString, find: (at: Connection, name: string) => Promise<string>): Tool {
  const noun = kind.toLowerCase();
  const ending = kind === "Pane" ? "its program." : `the programs in all its panes. ${SPARES}`;
  return tool({
    name: `kill-${noun}`,
    description: `Closes a ${noun}, ending ${ending}`,
    effect: "kills",
    doing: `killing ${noun}`,
    input: { [`${noun}Id`]: argument },
    output: { killed: z.string().describe("The id of what was closed") },
    async run({ [`${noun}Id`]: asked }, call) {
      const connection = await call.connection();
      const id = await find(connection, asked);
      await kill(connection, kind, id);
      return { text: `${kind} ${asked} has been killed`, data: { killed: id } };
    },
  });
}

export const killSession: Tool = killer("Session", sessionArgument, sessionId);
export const killWindow: Tool = killer("Window", windowArgument, windowId);
export const killPane: Tool = killer("Pane", paneArgument, async (...asked) => (await findPane(...asked)).id);
