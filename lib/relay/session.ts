// An agent's conversation: its id, its name, and the folder that it works in.
import type { Environment } from "../os/client.ts";
import { publishedBy } from "./observe.ts";
import type { Found } from "./survey.ts";

export interface Session {
  /** Empty if it can't be seen. */
  directory: string;
  sessionId?: string;
  /** Only a name that the user chose. */
  sessionName?: string;
}

/** `directory` is that of the agent's process. This is asked at every look, so it must be cheap. */
export function sessionOf(env: Environment, found: Found, directory: string): Session {
  const published = publishedBy(env, found);
  return {
    directory: published?.directory ?? directory,
    sessionId: published?.sessionId,
    sessionName: published?.name,
  };
}
