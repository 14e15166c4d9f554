// The benchmark's part for an attached terminal: how soon a key is echoed, and what a terminal costs while idle.
import { sleep } from "../lib/os/wait.ts";
import { Embedded } from "../tests/support/pty.ts";
import { loadsOf } from "./cpu-load.ts";

const KEYS = 100;
/** A fast typist's gap between keys, and one that is long enough for the terminal to fall idle. */
const GAPS = { typing: 80, pause: 1000 };
const KEYS_AFTER_PAUSES = 15;

async function attach(terminal) {
  await terminal.tmux("new-session", "-d", "-s", "shown", "seq 35; echo ready; cat");
  const embedded = new Embedded(terminal, "exec tmux attach-session -t shown", { cols: 120, rows: 40 });
  await embedded.shows("ready");
  return embedded;
}

/** The milliseconds from writing a letter into the pty until the emulator at its other end shows it. */
async function echo(embedded) {
  const before = embedded.text;
  const shown = Promise.withResolvers();
  const listener = embedded.screen.onWriteParsed(() => embedded.text !== before && shown.resolve(performance.now()));
  const start = performance.now();
  await embedded.type("x");
  const end = await shown.promise;
  listener.dispose();
  return end - start;
}

/** Each round has one time for each terminal. */
async function echoRounds(terminals, count, gap) {
  const rounds = [];
  while (rounds.length < count) {
    await sleep(gap);
    const times = [];
    for (const embedded of terminals) times.push(await echo(embedded));
    rounds.push(times);
  }
  return rounds;
}

/** `server` is the pid of ours. `idle` has the terminal's own load, and what it adds to the server's and to WezTerm's. */
export async function measureTerminal(wez, tmux, server, seconds) {
  const others = [server, wez.server.pid];
  const without = await loadsOf(others, seconds);
  await using ours = await attach(wez);
  await using real = await attach(tmux);
  const typing = await echoRounds([ours, real], KEYS, GAPS.typing);
  const afterPause = await echoRounds([ours, real], KEYS_AFTER_PAUSES, GAPS.pause);
  const [own, ...loads] = await loadsOf([ours.pty.pid, ...others], seconds);
  const idle = [own, ...loads.map((load, at) => Math.max(0, load - without[at]))];
  return { typing, afterPause, idle };
}
