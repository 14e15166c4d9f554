// deno task bench [PART...]: the installed program beside real tmux, in one run.
import { linkTmux } from "../lib/install/link.ts";
import { ProcessTable } from "../lib/os/processes.ts";
import { startServer } from "../tests/support/mcp.ts";
import { serverOf } from "../tests/support/server.ts";
import { leadCalls, TEAMS } from "../tests/support/team.ts";
import { startTmux, startWezTerm } from "../tests/support/terminal.ts";
import { HAS_REAL_WEZTERM, REAL_TMUX, toolsBin } from "../tests/support/tools.ts";
import { measureAgents } from "./bench-agents.ts";
import { measureTerminal } from "./bench-terminal.ts";
import { loadsOf, megabytes } from "./cpu-load.ts";
import { CLAUDE_BIN } from "../tests/support/real-agents.ts";
import { LostTeam, runTeam } from "./real-team.ts";

const ROUNDS = 200;
const WARM_UP = 20;
const TEAM_ROUNDS = 7;
const CLAUDE_ROUNDS = 15;
const WATCH_SECONDS = 30;
const LIST_PANES = ["list-panes", "-F", "#{pane_id}"];

if (!HAS_REAL_WEZTERM || !REAL_TMUX) {
  throw new Error("the benchmark needs wezterm, wezterm-mux-server and tmux on PATH");
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const medians = (rounds) => rounds[0].map((_, i) => median(rounds.map((round) => round[i])));

/** Makes one tmux call, with nothing else in the way. */
function call({ env, home, instance }, args, program = instance ? `${instance}/bin/tmux` : REAL_TMUX) {
  const { success, stderr } = new Deno.Command(program, { args, env, clearEnv: true, cwd: home }).outputSync();
  if (!success) throw new Error(`${args.join(" ")}: ${new TextDecoder().decode(stderr)}`);
}

async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** The median time of an action on each terminal. They take turns, so that they meet the same machine. */
async function race(terminals, action) {
  const rounds = [];
  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    const times = [];
    for (const terminal of terminals) times.push(await timed(() => action(terminal, round)));
    rounds.push(times);
  }
  return medians(rounds.slice(WARM_UP));
}

function report(work, [ours, real]) {
  const ms = (time) => `${time.toFixed(time < 100 ? 1 : 0)} ms`;
  console.log(`| ${work} | ${ms(ours)} | ${ms(real)} | ${(ours / real).toFixed(2)} |`);
}

async function onBoth(measure) {
  await using wez = await startWezTerm();
  await using tmux = await startTmux();
  await serverOf(wez);
  return await measure(wez, tmux);
}

async function team() {
  const rounds = [];
  /** For each command, the times of its calls on each terminal. */
  const commands = new Map();
  for (let round = 0; round < TEAM_ROUNDS; round++) {
    await onBoth(async (...terminals) => {
      terminals[0].env.CLAUDE_WEZ_LEAD = `${Deno.pid}`;
      const calls = terminals.map((terminal) => leadCalls(terminal, TEAMS[0]));
      const sums = [0, 0];
      for (const i of calls[0].keys()) {
        const times = [];
        for (const [n, terminal] of terminals.entries()) {
          times.push(await timed(() => call(terminal, calls[n][i].argv)));
        }
        times.forEach((time, n) => sums[n] += time);
        const name = calls[0][i].argv.find((word) => /^[a-z]/.test(word));
        commands.set(name, [...commands.get(name) ?? [], times]);
      }
      rounds.push(sums);
    });
  }
  report("the lead's 64 calls for a team of five", medians(rounds));
  for (const [name, times] of commands) report(`each of its ${times.length / TEAM_ROUNDS} \`${name}\``, medians(times));
}

async function timeOfTeam(start) {
  await using terminal = await start({ launch: false });
  return await runTeam(terminal, 5);
}

async function claude() {
  if (!CLAUDE_BIN) return "Real Claude Code was not timed: CLAUDE_BIN is not set.";
  const rounds = [];
  const losses = [];
  for (let round = 0; round < CLAUDE_ROUNDS; round++) {
    try {
      rounds.push([await timeOfTeam(startWezTerm), await timeOfTeam(startTmux)]);
    } catch (error) {
      // Now and then Claude Code fails to get a lock of its own as it starts a teammate, and goes on without it.
      if (!(error instanceof LostTeam)) throw error;
      losses.push(`A round was left out: ${error.message}.`);
    }
  }
  if (rounds.length > 0) report("real Claude Code, until five teammates have reported", medians(rounds));
  return losses.join("\n");
}

/** Opens panes, five to a tab, until there are some number of them. */
async function crowd(terminal, count) {
  for (let open = (await terminal.paneIds()).length; open < count; open++) {
    await terminal.tmux(...open % 5 === 0 ? ["new-window"] : ["split-window", "-d", "-l", "5"], "cat");
  }
}

async function calls(...terminals) {
  const [wez] = terminals;
  for (const terminal of terminals) await crowd(terminal, 2);
  report(
    "`set-option -p`",
    await race(terminals, (each, n) => call(each, ["set-option", "-p", "-t", "%1", "@n", `${n}`])),
  );
  const passedOn = ["-S", terminals[1].socket, "has-session"];
  report("a call that is passed on to real tmux", await race(terminals, (each) => call(each, passedOn)));
  linkTmux(wez.write("installed/claude-wez", Deno.readFileSync(`${toolsBin()}/claude-wez`), 0o755));
  const installed = (each) => call(each, passedOn, each === wez ? `${wez.home}/installed/tmux` : REAL_TMUX);
  report("the same, by the installed `tmux`", await race(terminals, installed));
  for (const args of [["if-shell", "-F", "1", "set -g @n 1"], ["load-buffer", "-"], ["run-shell", "true"]]) {
    report(`\`${args.slice(0, 2).join(" ")}\``, await race(terminals, (each) => call(each, args)));
  }
  report("`list-panes -F '#{pane_id}'`", await race(terminals, (each) => call(each, LIST_PANES)));
  for (const count of [10, 100]) {
    for (const terminal of terminals) await crowd(terminal, count);
    report(
      `the same with \`-a\` and ${count} panes`,
      await race(terminals, (each) => call(each, [...LIST_PANES, "-a"])),
    );
  }
  const table = new ProcessTable();
  const keepers = (await wez.rows()).slice(1).map(({ tty_name }) => table.first(tty_name).pid);
  const each = (field) => median(keepers.map((pid) => megabytes(pid, field))).toFixed(1);
  return `Each pane keeps one shell of ours: ${each("Pss")} MB counting shared pages once (PSS), ${
    each("Rss")
  } MB resident.`;
}

async function memory(wez) {
  const pid = await serverOf(wez);
  await crowd(wez, 2);
  const sizes = [];
  for (let count = 1; count <= 10_000; count++) {
    call(
      wez,
      [LIST_PANES, ["set-option", "-p", "-t", "%1", "@n", `${count}`], ["capture-pane", "-p"], [
        "show",
        "-g",
      ]][count % 4],
    );
    if (count % 2000 === 0) sizes.push(megabytes(pid).toFixed(0));
  }
  return `The server's resident memory, every 2,000 calls: ${sizes.join(", ")} MB.`;
}

function childrenOf(pid) {
  return new ProcessTable().all().filter(({ parent }) => parent === pid).map((child) => child.pid);
}

/** The share of a core that the server and its children use while nothing happens. */
async function idleLoad(wez) {
  const pid = await serverOf(wez);
  // A process's own figures take in only the children that have ended.
  const [load] = await loadsOf([pid], WATCH_SECONDS, childrenOf);
  return `${load.toFixed(1)}%`;
}

async function watching() {
  const loads = [];
  for (const listens of [false, true]) {
    await using wez = await startWezTerm();
    await crowd(wez, 10);
    if (listens) await wez.tmux("set-hook", "-g", "pane-focus-in", "set -g @seen 1");
    for (const pane of listens ? await wez.paneIds() : []) await wez.tmux("pipe-pane", "-t", pane, "cat >/dev/null");
    loads.push(await idleLoad(wez));
  }
  return `Of one core, the server and its children use ${loads[0]} with ten idle panes, and ${
    loads[1]
  } with a hook and ` +
    "a pipe on each.";
}

async function commands(wez, tmux) {
  await using ours = await startServer(wez);
  await using real = await startServer(tmux);
  report("MCP `run-command` of `true`", await race([ours, real], (server) => server.run("%0", "true")));
  const sizes = [];
  for (let count = 0; count <= 1000; count++) {
    if (count % 250 === 0) sizes.push(megabytes(ours.pid).toFixed(0));
    await ours.run("%0", "true");
  }
  return `The MCP server's resident memory, every 250 commands: ${sizes.join(", ")} MB.`;
}

async function terminal(wez, tmux) {
  const { typing, afterPause, idle } = await measureTerminal(wez, tmux, await serverOf(wez), WATCH_SECONDS);
  report("a key's echo in an attached terminal", medians(typing));
  report("the same after a second's pause", medians(afterPause));
  const [own, server, wezterm] = idle.map((load) => `${load.toFixed(1)}%`);
  return `An idle terminal uses ${own} of a core, and adds ${server} to the server and ${wezterm} to WezTerm.`;
}

const PARTS = {
  team,
  calls: () => onBoth(calls),
  claude,
  commands: () => onBoth(commands),
  memory: () => onBoth(memory),
  terminal: () => onBoth(terminal),
  watching,
  agents: () => measureAgents(WATCH_SECONDS),
};
console.log("| Work | claude-wez | Real tmux | Ratio |\n| --- | --- | --- | --- |");
const notes = [];
for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(PARTS)) notes.push(await PARTS[name]());
console.log(`\n${notes.filter(Boolean).join("\n\n")}`);
