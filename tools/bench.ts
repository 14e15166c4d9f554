// deno task bench: the installed program beside its floors and real tmux, all in one run.
import { readText } from "../lib/os/paths.ts";
import { ProcessTable } from "../lib/os/processes.ts";
import { startServer } from "../tests/support/mcp.ts";
import { leadCalls, TEAMS } from "../tests/support/team.ts";
import { startTmux, startWezTerm } from "../tests/support/terminal.ts";
import { DENO, HAS_REAL_WEZTERM, REAL_TMUX, toolsBin } from "../tests/support/tools.ts";

const ROUNDS = 100;
const TEAM_ROUNDS = 7;
const LIST = ["cli", "--no-auto-start", "list", "--format", "json"];
const LIST_PANES = ["list-panes", "-F", "#{pane_id}"];

if (!HAS_REAL_WEZTERM || !REAL_TMUX) {
  throw new Error("the benchmark needs wezterm, wezterm-mux-server and tmux on PATH");
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Gives a function that runs a program to its end, with nothing else in the way. */
function runner({ env, home }, program, args, code = 0) {
  const command = new Deno.Command(program, { args, env, clearEnv: true, cwd: home });
  return () => {
    const result = command.outputSync();
    if (result.code !== code) throw new Error(`${args.join(" ")}: ${new TextDecoder().decode(result.stderr)}`);
  };
}

const tmuxOf = (terminal, args) =>
  runner(terminal, terminal.instance ? `${terminal.instance}/bin/tmux` : REAL_TMUX, args);
const denoOf = (wez, name, source) => runner(wez, DENO, ["run", "-A", "--no-config", wez.write(name, source)]);
const empty = (wez) => denoOf(wez, "empty.js", "");
const lister = (wez) =>
  denoOf(
    wez,
    "list.js",
    `await new Deno.Command("${toolsBin()}/wezterm", { args: ${JSON.stringify(LIST)} }).output();`,
  );

async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** The median times of some actions, which take turns so that they meet the same machine. */
async function race(...actions) {
  const times = actions.map(() => []);
  for (let round = -5; round < ROUNDS; round++) {
    for (const [i, action] of actions.entries()) times[i].push(await timed(action));
  }
  return times.map((each) => median(each.slice(5)));
}

function report(work, [ours, floor, real], floorName, target) {
  const ms = (time) => `${time.toFixed(time < 100 ? 1 : 0)} ms`;
  console.log(
    `| ${work} | ${ms(ours)} | ${ms(floor)}, ${floorName} | ${(ours / floor).toFixed(2)} | ${target} | ${ms(real)} |`,
  );
}

async function team() {
  const rounds = [];
  for (let round = 0; round < TEAM_ROUNDS; round++) {
    await using wez = await startWezTerm();
    await using tmux = await startTmux();
    const [ours, real] = [wez, tmux].map((terminal) =>
      leadCalls(terminal, TEAMS[0]).map(({ argv }) => tmuxOf(terminal, argv))
    );
    const start = empty(wez);
    const sums = [0, 0, 0];
    for (const i of ours.keys()) {
      for (const [n, run] of [ours[i], start, real[i]].entries()) sums[n] += await timed(run);
    }
    rounds.push(sums);
  }
  report(
    "the lead's 64 calls for a team of five",
    [0, 1, 2].map((n) => median(rounds.map((sums) => sums[n]))),
    "64 empty Deno programs",
    2.2,
  );
}

function memoryOf(pid, field) {
  return Number(readText(`/proc/${pid}/smaps_rollup`)?.match(new RegExp(`^${field}: +(\\d+)`, "m"))[1]) / 1024;
}

async function crowd(terminal) {
  const repeated = (count, ...words) => Array(count).fill([...words, ";"]).flat();
  for (let i = 0; i < 50; i++) {
    await terminal.tmux(...repeated(20, "split-window", "-d", "cat", ";", "kill-pane", "-t", ":0.1"));
  }
  await terminal.tmux(...repeated(19, "new-window", "-d", "cat"));
  for (let i = 0; i < 20; i++) {
    await terminal.tmux(...repeated(4, "split-window", "-d", "-l", "5", "-t", `:${i}`, "cat"));
  }
}

async function calls(wez, tmux) {
  for (const terminal of [wez, tmux]) await terminal.tmux("split-window", "-d", "cat");
  let count = 0;
  const setter = (terminal) => () => tmuxOf(terminal, ["set-option", "-p", "-t", "%1", "@count", `${count++}`])();
  report("`set-option -p`", await race(setter(wez), empty(wez), setter(tmux)), "an empty Deno program", 1.4);
  const listing = () => race(tmuxOf(wez, LIST_PANES), lister(wez), tmuxOf(tmux, LIST_PANES));
  report("`list-panes -F '#{pane_id}'`", await listing(), "a Deno program that runs `wezterm cli list`", 1.25);
  for (const terminal of [wez, tmux]) await terminal.tmux("kill-pane", "-t", "%1").then(() => crowd(terminal));
  report("the same with 100 panes in 20 tabs, after 1,000 have come and gone", await listing(), "that program", 1.5);

  const table = new ProcessTable();
  const extra = (await wez.rows()).slice(1).map(({ tty_name }) =>
    table.on(tty_name).filter(({ pid, foreground }) => pid !== foreground)
  );
  const each = (field) =>
    median(extra.map((processes) => processes.reduce((sum, { pid }) => sum + memoryOf(pid, field), 0))).toFixed(1);
  return `Each pane keeps ${median(extra.map(({ length }) => length))} process of ours, a shell: ${
    each("Pss")
  } MB counting ` +
    `shared pages once (PSS), ${each("Rss")} MB resident (RSS). The target is 3 MB.`;
}

async function commands(wez, tmux) {
  await using ours = await startServer(wez);
  await using real = await startServer(tmux);
  const times = await race(
    () => ours.run("%0", "true"),
    runner(wez, `${toolsBin()}/wezterm`, LIST),
    () => real.run("%0", "true"),
  );
  report("MCP `run-command` of `true`", times, "a bare `wezterm cli list`", 8);
  const sizes = [];
  for (let count = 0; count <= 2000; count++) {
    if (count % 500 === 0) sizes.push(memoryOf(ours.pid, "Rss").toFixed(0));
    await ours.run("%0", "true");
  }
  return `The MCP server's resident memory, every 500 commands: ${sizes.join(", ")} MB.`;
}

async function onBoth(measure) {
  await using wez = await startWezTerm();
  await using tmux = await startTmux();
  return await measure(wez, tmux);
}

const PARTS = { team, calls: () => onBoth(calls), commands: () => onBoth(commands) };
console.log("| Work | claude-wez | Floor | Ratio | Target | Real tmux |\n| --- | --- | --- | --- | --- | --- |");
const notes = [];
for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(PARTS)) notes.push(await PARTS[name]());
console.log(`\n${notes.filter(Boolean).join("\n\n")}`);
