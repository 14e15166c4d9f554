// Keeps a pump going for each pipe in the state. It lists WezTerm only when a pane seems to have gone.
import { addressOf, placeOfPane } from "../mux/model/state.ts";
import { FOLLOW_INTERVAL } from "../mux/output/follower.ts";
import { clock } from "../os/wait.ts";
import { Call } from "../tmux/queue/call.ts";
import { Pump } from "./pump.ts";
import type { Duty } from "./server.ts";

async function work(call: Call, pump: Pump): Promise<void> {
  // WezTerm refuses to read a pane that the user has closed. A listing brings that to the model, and so to the pump.
  await pump.pass().catch(() => call.transact((tx) => tx.list()));
  if (!pump.isDone) return;
  pump.release();
  await call.transact(({ state }) => {
    state.pipes = state.pipes?.filter((pipe) => pipe.id !== pump.pipe.id);
    if (state.pipes?.length === 0) delete state.pipes;
  });
}

export const runPipes: Duty = async (watcher, signal) => {
  const call = new Call(watcher.instance, {}, watcher.client);
  const pumps = new Map<number, Pump>();
  const working = new Map<Pump, Promise<unknown>>();
  let passed = 0;
  for await (const { state } of watcher.looks(signal, () => pumps.size > 0 ? { interval: FOLLOW_INTERVAL } : {})) {
    const pipes = state.pipes ?? [];
    for (const pipe of pipes) if (!pumps.has(pipe.id)) pumps.set(pipe.id, new Pump(call, pipe, signal));
    // A burst of calls brings a burst of looks.
    const isDue = clock() - passed >= FOLLOW_INTERVAL / 2;
    if (isDue) passed = clock();
    for (const [id, pump] of pumps) {
      const pipe = pipes.find((each) => each.id === id);
      const pane = placeOfPane(state, pipe?.pane)?.pane;
      pump.update(pane && addressOf(pane), pane?.dead !== undefined, pipe?.isClosing === true);
      pump.type();
      if (!pipe && pump.isDone) pumps.delete(id);
      if (working.has(pump) || !(pump.isOver || (isDue && pump.isDue))) continue;
      // After a failure, the next look tries again.
      working.set(pump, work(call, pump).catch(watcher.report).finally(() => working.delete(pump)));
    }
  }
  await Promise.all(working.values());
  for (const pump of pumps.values()) pump.stop();
};
