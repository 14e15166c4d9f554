// The server's duty to keep the one list of agents. The code for that, and its packages, are loaded only once a pane runs
// something that is not a shell, or a caller asks.
import { allPlaces } from "../mux/model/state.ts";
import type { Environment } from "../os/client.ts";
import { collectGarbage } from "../os/garbage.ts";
import { namesIn, stampOf, stat } from "../os/paths.ts";
import { home } from "../os/users.ts";
import { clock } from "../os/wait.ts";
import type { AgentKeeper } from "./agent-keeper.ts";
import { PanePrograms } from "./pane-programs.ts";
import type { Duty } from "./server.ts";

/** How often new agents are looked for, while there is none. */
const INTERVAL = 2000;
const COLLECTION_INTERVAL = 10_000;

let nextCollection = 0;

/** Changes when Claude Code starts a session, if it has ever had one in the background. Those run in no pane. */
function jobsStampOf(env: Environment): string {
  const folder = env.CLAUDE_CONFIG_DIR || `${home(env)}/.claude`;
  const jobs = stampOf(`${folder}/jobs`);
  return jobs && jobs + stampOf(`${folder}/sessions`);
}

/** Each answer of WezTerm's that is decompressed leaves some garbage. */
function limitGarbage(): void {
  if (clock() < nextCollection) return;
  nextCollection = clock() + COLLECTION_INTERVAL;
  collectGarbage();
}

export const keepAgents: Duty = async (watcher, signal) => {
  const programs = new PanePrograms();
  let jobsStamp = "";
  let keeper: AgentKeeper | undefined;
  let loading: Promise<AgentKeeper> | undefined;
  const load = async (): Promise<AgentKeeper> =>
    keeper =
      await (loading ??= import("./agent-keeper.ts").then(({ AgentKeeper }) => new AgentKeeper(watcher, signal)));
  watcher.answerAboutAgents = async (request) => await (await load()).answer(request);
  // An earlier server may have left marks, or replies to deliver.
  if (stat(`${watcher.instance.path}/agents`) || namesIn(`${watcher.instance.path}/outbox`).length > 0) {
    (await load()).wake();
  }

  try {
    for await (const look of watcher.looks(signal, () => ({ interval: INTERVAL, needsListing: keeper?.isWatching }))) {
      if (keeper?.isWatching) {
        await keeper.update(look).catch(watcher.report);
        limitGarbage();
      } else {
        const found = await programs.find(allPlaces(look.state).flatMap(({ pane }) => pane.tty ?? []));
        const hasNewJob = jobsStamp !== (jobsStamp = jobsStampOf(watcher.client.env));
        if ((found.length > 0 || hasNewJob) && (await load()).mayFindAgent(found, hasNewJob)) keeper!.wake();
      }
    }
  } finally {
    if (signal.aborted) await keeper?.stop();
  }
};
