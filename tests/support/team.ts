// Claude Code's recorded tmux calls through a team, ready to be played again.
import { ROOT } from "./tools.ts";

export const TEAMS = ["claude-2.1.358-team-of-5", "claude-2.1.63-team-of-3"];

/** The lead's calls, with `program` in place of each teammate's Claude Code. */
export function leadCalls(terminal, team, program = "sh -c 'exec cat'") {
  const socket = terminal.env.TMUX.replace(/,\d+,\d+$/, "");
  const fill = (word) => word === "SOCKET" ? socket : word.replace("PROJECT", ".").replace(/\bCLAUDE\b/, program);
  return Deno.readTextFileSync(`${ROOT}/tests/calls/${team}.jsonl`).trim().split("\n").map((line) => JSON.parse(line))
    .filter(({ caller }) => caller === "lead").map((call) => ({ ...call, argv: call.argv.map(fill) }));
}

/** Up to where the team is whole. */
export function openingCalls(terminal, team, program) {
  return leadCalls(terminal, team, program).filter(({ argv }) => !argv.includes("kill-pane"));
}

/** WezTerm's own view of its panes, in the form of `panes` in the transcripts. */
export async function geometry(wez, tab = 0) {
  return (await wez.rows()).filter((row) => row.tab_id === tab)
    .map(({ size, left_col, top_row, is_active }) =>
      `${size.cols}x${size.rows}+${left_col}+${top_row}${is_active ? " *" : ""}`
    );
}

/** All that a tmux call asks of WezTerm: a subcommand as "list", and a request on the socket as "socket panes". */
export async function wezTermCalls(wez, ...args) {
  const log = wez.write("calls.log", "");
  await wez.ok(["tmux", ...args], { env: { CLAUDE_WEZ_LOG: log } });
  return wez.read("calls.log").trim().split("\n").map((line) => JSON.parse(line)).flatMap(({ program, args }) => {
    if (program === "wezterm-socket") return args.map((name) => `socket ${name}`);
    return program === "wezterm" ? [args[args.indexOf("--no-auto-start") + 1]] : [];
  });
}

/** The same, without the listings that it asks for on the socket. */
export async function callsBeyondListing(wez, ...args) {
  return (await wezTermCalls(wez, ...args)).filter((call) => call !== "socket panes" && call !== "socket clients");
}

export async function openPanes(wez, count) {
  for (let i = 0; i < count; i++) await wez.tmux("split-window", "-d", "cat", ";", "select-layout", "even-vertical");
}

/**
 * Starts a stand-in for Claude Code through the launcher, and gives a function that makes one tmux call as that lead.
 * The calls are this process's own, so it is named as the lead.
 */
export async function startLead(wez, env = {}) {
  wez.write("bin/claude", "#!/bin/sh\n", 0o755);
  const { stderr } = await wez.run(["claude-wez"], {
    base: wez.plain,
    env: { PATH: `${wez.home}/bin:${wez.plain.PATH}`, ...env },
  });
  const tmux = (...args) => wez.ok(["tmux", ...args], { env: { CLAUDE_WEZ_LEAD: `${Deno.pid}` } });
  let count = 0;
  /** Opens a teammate with the calls that Claude Code makes, and gives its pane. */
  const add = async (program = "cat") => {
    const pane = await tmux("split-window", "-d", "-t", "%0", "-h", "-l", "70%", "-P", "-F", "#{pane_id}", "--", "cat");
    await tmux("set-option", "-p", "-t", pane, "window-style", "bg=default,fg=yellow");
    await tmux("select-pane", "-t", pane, "-T", `mate${++count}`);
    await tmux("select-layout", "-t", "@0", "main-vertical", ";", "resize-pane", "-t", "%0", "-x", "30%");
    if (program !== "cat") await tmux("respawn-pane", "-k", "-t", pane, "--", program);
    return pane;
  };
  return { tmux, add, stderr };
}
