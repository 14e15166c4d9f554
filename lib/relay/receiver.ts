// Who a request goes to.
import type { Connection } from "../connection/connection.ts";
import { findPane } from "../connection/panes.ts";
import { Failure } from "../os/failure.ts";
import { directoryOf } from "../os/processes.ts";
import { poll } from "../os/wait.ts";
import type { Agent } from "./agent.ts";
import { detect, type Presence, programIn } from "./detect.ts";
import { harmless } from "./envelope.ts";
import type { Survey } from "./observe.ts";

/** A pane that was opened a moment ago may still be starting its agent. */
const START_TIMEOUT = 2000;

/** Gives the index of the line that the user picks. */
export type Chooser = (lines: string[]) => Promise<number>;

function lineFor({ agent, pane, process }: Presence): string {
  return `${pane.id}  ${agent.name}  ${harmless(directoryOf(process.pid) ?? "").replaceAll("\n", " ")}`;
}

async function agentInPane(connection: Connection, agents: Agent[], { own }: Survey, id: string): Promise<Presence> {
  if (id === own?.id) throw new Failure(`${id} is your own pane; claude-wez relay list shows the others`);
  const found = await poll(async () => detect(agents, await findPane(connection, id)), {
    timeout: START_TIMEOUT,
    interval: 200,
  });
  if (found) return found;
  throw new Failure(
    `${id} has no agent in front, but ${programIn(await findPane(connection, id))}, so nothing was typed; ` +
      "claude-wez relay list shows the agents",
  );
}

/** Looks in the caller's window first, then its session, then everywhere. */
export async function findReceiver(
  connection: Connection,
  agents: Agent[],
  survey: Survey,
  to?: string,
  choose?: Chooser,
): Promise<Presence> {
  if (to?.startsWith("%")) return await agentInPane(connection, agents, survey, to);
  const names = agents.map(({ name }) => name).sort();
  const name = names.find((each) => each === to) ?? names.find((each) => each.toLowerCase() === to?.toLowerCase());
  if (to !== undefined && name === undefined) {
    throw new Failure(`unknown agent ${JSON.stringify(to)}; the known ones are ${names.join(", ")}`);
  }
  const { own } = survey;
  const others = survey.present.filter(({ pane }) => pane !== own);
  const all = others.filter(({ agent }) => agent.name === (name ?? agent.name));
  const candidates = [
    all.filter(({ pane }) => pane.window === own?.window),
    all.filter(({ pane }) => pane.session === own?.session),
    all,
  ].find((each) => each.length > 0);
  if (!candidates) {
    const running = others.length > 0 ? `, or choose among:\n${others.map(lineFor).join("\n")}` : "";
    throw new Failure(`no other pane is running ${name ?? `an agent (${names.join(", ")})`}; start it${running}`);
  }
  if (candidates.length === 1) return candidates[0];
  if (choose) return candidates[await choose(candidates.map(lineFor))];
  throw new Failure(`several agents could be meant; name one by its pane:\n${candidates.map(lineFor).join("\n")}`);
}
