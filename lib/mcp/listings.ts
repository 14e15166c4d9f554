// Sessions, windows and panes, in the shapes that clients of tmux-mcp expect.
import type { Connection } from "../connection/connection.ts";
import { findPane } from "../connection/panes.ts";
import { isSet, query, type Shape } from "../connection/records.ts";
import { Failure } from "../os/failure.ts";
import { z } from "./sdk.ts";

export type SessionListing = { id: string; name: string; attached: boolean; windows: number };

export const SESSION: Shape<SessionListing> = {
  id: ["session_id", String],
  name: ["session_name", String],
  attached: ["session_attached", isSet],
  windows: ["session_windows", Number],
};

export const WINDOW: Shape<{ id: string; name: string; active: boolean; sessionId: string }> = {
  id: ["window_id", String],
  name: ["window_name", String],
  active: ["window_active", isSet],
  sessionId: ["session_id", String],
};

export const PANE: Shape<{ id: string; windowId: string; title: string; active: boolean }> = {
  id: ["pane_id", String],
  windowId: ["window_id", String],
  title: ["pane_title", String],
  active: ["pane_active", isSet],
};

export function schemaOf<T>(shape: Shape<T>): z.ZodObject {
  const fields = Object.entries<[string, (text: string) => unknown]>(shape);
  return z.object(Object.fromEntries(
    fields.map(([name, [, read]]) => [name, read === isSet ? z.boolean() : read === Number ? z.number() : z.string()]),
  ));
}

export function listSessions(connection: Connection): Promise<SessionListing[]> {
  return query(connection, SESSION, "list-sessions");
}

/** By its id or its whole name. tmux's own targets would take `dev` for `development` too. */
export async function findSession(connection: Connection, idOrName: string): Promise<SessionListing | undefined> {
  const sessions = await listSessions(connection);
  // tmux stores `:` and `.` as `_`, and a backslash before `\` and `$`.
  const stored = idOrName.replace(/[:.]/g, "_").replace(/\\|\$(?=[A-Za-z_{])/g, "\\$&");
  return sessions.find(({ id }) => id === idOrName) ??
    sessions.find(({ name }) => name === idOrName || name === stored);
}

export async function sessionId(connection: Connection, idOrName: string): Promise<string> {
  const session = await findSession(connection, idOrName);
  if (!session) throw new Failure(`can't find session: ${idOrName}`);
  return session.id;
}

/** By any of tmux's target forms, but not the empty one, which means the current window. */
export async function windowId(connection: Connection, target: string): Promise<string> {
  if (target === "") throw new Failure('can\'t find window: ""');
  return (await query(connection, PANE, "list-panes", "-t", target))[0].windowId;
}

export const DEFAULT_HISTORY = 200;

/** The screen and some history, without the blank rows below the last text. */
export async function capture(
  connection: Connection,
  target: string,
  history: number,
  colours: boolean,
): Promise<string> {
  const id = /^%\d+$/.test(target) ? target : (await findPane(connection, target)).id;
  const start = `${-Math.min(history, 2 ** 30)}`;
  return (await connection.run("capture-pane", "-p", ...colours ? ["-e"] : [], "-S", start, "-t", id)).trimEnd();
}
