// What it costs to watch many agents, and how soon one of them is marked.
import { sleep } from "../lib/os/wait.ts";
import { inboxOf } from "../tests/support/agents.ts";
import { eventually } from "../tests/support/assert.ts";
import { serverOf } from "../tests/support/server.ts";
import { startWezTerm } from "../tests/support/terminal.ts";
import { loadsOf, megabytes } from "./cpu-load.ts";

const SAMPLES = 9;
/** It draws Codex's screens. After a line it works, redrawing a screenful four times a second, until a file has it ask. */
const AGENT = String.raw`#!/bin/bash
stty -echo; printf '\e[2J\e[H› '; read
conversation=$(seq -f 'Line %g of an answer, which is about as long as the lines of such answers are' 40)
until printf '\e[2J\e[H%s\n\n• Working (%ds • esc to interrupt)\n\n› ' "$conversation" $SECONDS; [ -e ~/ask$WEZTERM_PANE ]; do
  read -t 0.25
done
printf '\e[2J\e[H  Would you like to run the following command?\n› 1. Yes\n  2. No\n'; read
`;

async function medianTime(action) {
  const times = [];
  for (let sample = 0; sample < SAMPLES; sample++) {
    const start = performance.now();
    await action(sample);
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[SAMPLES >> 1];
}

export async function measureAgents(seconds) {
  await using wez = await startWezTerm({ cols: 120 });
  const program = wez.write("bin/codex", AGENT, 0o755);
  const panes = [];
  const enter = (pane) => wez.cli("send-text", "--pane-id", pane, "--no-paste", "\r");
  const haveAll = (wanted) =>
    eventually(async () => (await inboxOf(wez)).filter(({ status }) => status === wanted).length === panes.length);
  const openUpTo = async (count) => {
    while (panes.length < count) panes.push(await wez.cli("spawn", "--", program));
    await wez.cli("activate-pane", "--pane-id", 0);
    await sleep(3000);
  };
  const server = await serverOf(wez);
  await openUpTo(1);
  const withOne = await medianTime(() => inboxOf(wez));
  await openUpTo(20);
  await haveAll("idle");
  const [idle] = await loadsOf([server], seconds);

  for (const pane of panes) await enter(pane);
  await haveAll("working");
  await sleep(3000);
  const [own, watched] = await loadsOf([server, wez.server.pid], seconds);
  Deno.kill(server, "SIGSTOP");
  const [alone] = await loadsOf([wez.server.pid], seconds).finally(() => Deno.kill(server, "SIGCONT"));

  await openUpTo(50);
  for (const pane of panes.slice(20)) await enter(pane);
  await haveAll("working");
  await sleep(3000);
  const withFifty = await medianTime(() => inboxOf(wez));
  const titleOf = async (at) => (await wez.rows())[at + 1].tab_title;
  const marking = await medianTime(async (at) => {
    wez.write(`ask${panes[at]}`, "");
    while (!(await titleOf(at)).startsWith("🔔")) await sleep(200);
  });
  return [
    `With 20 idle agents, the server uses ${idle.toFixed(1)}% of a core.`,
    `With 20 at work it uses ${own.toFixed(1)}%, and adds ${(watched - alone).toFixed(1)}% to WezTerm.`,
    `With 50 at work, a mark takes ${marking.toFixed(0)} ms, and the server holds ${megabytes(server).toFixed(0)} MB.`,
    `inbox --json then takes ${(withFifty / withOne).toFixed(2)} times as long as with one agent.`,
  ].join("\n");
}
