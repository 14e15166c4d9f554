// The one line that tells the user of a new WezTerm that there is something to restore.
import { stateRoot } from "../mux/instance.ts";
import type { Environment } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { WorkspaceFolder } from "./folder.ts";
import { agentsIn, panesIn } from "./workspace.ts";

/** Undefined unless the last WezTerm to end left agents, and they have not been restored. */
export async function restoreOffer(env: Environment): Promise<string | undefined> {
  const last = (await new WorkspaceFolder(stateRoot(env)).runs()).find(({ isRunning }) => !isRunning)?.contents;
  if (!last || last instanceof Failure || panesIn(last).some(({ restored }) => restored)) return undefined;
  const count = agentsIn(last).filter(({ isQuit }) => !isQuit).length;
  if (count === 0) return undefined;
  return `claude-wez restore brings back ${count === 1 ? "the agent" : `the ${count} agents`} of your last WezTerm.`;
}
