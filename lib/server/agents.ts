// The server's duty to keep the one list of agents. The code for that, and its packages, are loaded only once a pane runs
// something that is not a shell, or a caller asks.
import { allPlaces } from "../mux/model/state.ts";
import { stat } from "../os/paths.ts";
import type { AgentKeeper } from "./agent-keeper.ts";
import { PanePrograms } from "./pane-programs.ts";
import type { Duty } from "./server.ts";

/** How often new agents are looked for, while there is none. */
const INTERVAL = 2000;

export const keepAgents: Duty = async (watcher, signal) => {
  const programs = new PanePrograms();
  let keeper: AgentKeeper | undefined;
  let loading: Promise<AgentKeeper> | undefined;
  const load = async (): Promise<AgentKeeper> =>
    keeper =
      await (loading ??= import("./agent-keeper.ts").then(({ AgentKeeper }) => new AgentKeeper(watcher, signal)));
  watcher.answerAboutAgents = async (request) => await (await load()).answer(request);
  // A server that was killed may have left marks.
  if (stat(`${watcher.instance.path}/agents`)) (await load()).wake();

  for await (const look of watcher.looks(signal, () => ({ interval: INTERVAL, needsListing: keeper?.isWatching }))) {
    if (keeper?.isWatching) await keeper.update(look).catch(watcher.report);
    else {
      const found = await programs.find(allPlaces(look.state).flatMap(({ pane }) => pane.tty ?? []));
      if (found.length > 0 && (await load()).mayFindAgent(found)) keeper!.wake();
    }
  }
  await keeper?.stop();
};
