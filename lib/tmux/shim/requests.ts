// Runs a call in this process, which is the server unless none can be had. Besides tmux's own command lines, there are a
// few requests that other parts of claude-wez make. Each starts with two dashes, which tmux would refuse.
import { callerFromEnvironment } from "../../mux/caller.ts";
import type { Instance } from "../../mux/instance.ts";
import { enterWindow } from "../../mux/model/sessions.ts";
import { allPlaces, findPlace } from "../../mux/model/state.ts";
import { leadOfTeam } from "../../mux/model/teams.ts";
import { lastOutput } from "../../mux/output/activity.ts";
import { shortHash } from "../../os/bytes.ts";
import type { Client } from "../../os/client.ts";
import { attempt, Failure } from "../../os/failure.ts";
import { clock } from "../../os/wait.ts";
import { trace } from "../../store/trace.ts";
import { runControlMode } from "../control/control-mode.ts";
import { openUsersTab } from "../programs/users-tab.ts";
import { Call } from "../queue/call.ts";
import { runArguments } from "../queue/queue.ts";
import { type Flags, parseFlags } from "../syntax/flags.ts";
import { type CallersTty, serveTerminal, terminalOf } from "../terminal/requests.ts";
import { Watcher } from "../watcher/watcher.ts";
import { paneExited } from "./exited.ts";

/** How often `--changed` looks at the panes' output, and the longest that it waits. */
const CHANGE_INTERVAL = 500;
const CHANGE_TIMEOUT = 5000;

/** The flags that come before the commands. Undefined if they are wrong. */
export function parseOwnFlags(args: string[]): { flags: Flags; args: string[] } | undefined {
  return attempt(() => parseFlags<never>("2c:CDdf:hlL:NqS:T:uUvV", args));
}

/** Notes that a program is starting in the caller's pane, and prints the numbers of that session and pane. */
function launch(call: Call, [settings]: string[]): Promise<void> {
  return call.transact(async (tx) => {
    await tx.list();
    const { wez } = call.caller;
    const place = tx.callerPlace;
    if (!place && wez === undefined) throw new Failure("WEZTERM_PANE is not set");
    if (!place) throw new Failure(`WezTerm has no pane ${wez}, which WEZTERM_PANE names`);
    enterWindow(place.session, place.window);
    place.pane.team = JSON.parse(settings).team ?? place.pane.team;
    tx.state.client = {};
    call.print(`${place.session.id} ${place.pane.id}`);
  });
}

/** Prints the pane that the caller's environment names, if it is open. */
function printCaller(call: Call): Promise<void> {
  return call.transact(async (tx) => {
    await tx.list();
    if (tx.callerPlace) call.print(`%${tx.callerPlace.pane.id}`);
  });
}

/** Prints the pane that has a GUI's keyboard, if any has. */
function printFocused(call: Call): Promise<void> {
  return call.transact(async (tx) => {
    await tx.list();
    const [gui] = await tx.guis();
    const place = gui && findPlace(tx.state, (pane) => pane.wez === gui.focused_pane_id);
    if (place) call.print(`%${place.pane.id}`);
  });
}

/** If a pane is in a team, runs `split-window` as its lead would, so that the new pane gets a teammate's place. */
async function splitBesideTeam(call: Call, [id, ...args]: string[]): Promise<void> {
  const lead = await call.transact(async (tx) => {
    await tx.list();
    return leadOfTeam(tx.state, Number(id.slice(1)));
  });
  if (lead === undefined) return;
  const env = { ...call.client.env, CLAUDE_WEZ_LEAD: `${call.client.parent}` };
  const leadsCall = new Call(call.instance, { pane: lead }, { ...call.client, env });
  await runArguments(leadsCall, ["split-window", "-t", `%${lead}`, ...args]);
  call.status = leadsCall.status;
}

/** Waits until the panes, or their text, no longer have a stamp, and prints the new one. Only the server can tell. */
async function awaitChange(call: Call, [former]: string[], watcher?: Watcher): Promise<void> {
  const deadline = clock() + CHANGE_TIMEOUT;
  const looks = watcher?.looks(call.client.signal, () => ({ interval: CHANGE_INTERVAL, needsListing: true }));
  for await (const { state, rows } of looks ?? []) {
    const outputs = allPlaces(state).map(({ pane }) => lastOutput(pane.tty));
    const stamp = shortHash(JSON.stringify([state.sessions, [...rows.values()], outputs]));
    if (stamp !== former || clock() >= deadline) return call.print(stamp);
  }
}

/** lib/agents/list.ts describes this request. Only the server has an answer. */
async function printAgents(call: Call, [request]: string[], watcher?: Watcher): Promise<void> {
  call.write(await watcher?.answerAboutAgents?.(request) ?? "");
}

const REQUESTS: Map<string, (call: Call, args: string[], watcher?: Watcher) => Promise<void>> = new Map([
  ["--pane-exited", paneExited],
  ["--launch", launch],
  ["--caller", printCaller],
  ["--focused", printFocused],
  ["--beside-team", splitBesideTeam],
  ["--open-tab", openUsersTab],
  ["--agents", printAgents],
  ["--changed", awaitChange],
  ["--terminal", serveTerminal],
]);

/** A command line that may attach its caller's tty comes after `--tty JSON`. */
function splitTty(given: string[]): { args: string[]; tty?: CallersTty } {
  return given[0] === "--tty" ? { args: given.slice(2), tty: JSON.parse(given[1]) } : { args: given };
}

async function run(instance: Instance, client: Client, given: string[], watcher?: Watcher): Promise<number> {
  const call = new Call(instance, callerFromEnvironment(client.env), client);
  const { args, tty } = splitTty(given);
  const request = REQUESTS.get(args[0]);
  if (request) {
    await request(call, args.slice(1), watcher);
    call.flush();
    return call.status;
  }
  const { flags, args: words } = parseOwnFlags(args)!;
  if (flags.has("C")) return await runControlMode(watcher ?? new Watcher(instance, client, () => {}), client, words);
  call.terminal = tty && await terminalOf(call, tty);
  await runArguments(call, words);
  return call.status;
}

/** Gives the exit status. `watcher` is the server's. */
export async function runHere(instance: Instance, client: Client, args: string[], watcher?: Watcher): Promise<number> {
  // A terminal's requests are many, and hold the user's keys.
  const record = args[0] === "--terminal" ? undefined : trace(client, "tmux", splitTty(args).args);
  const status = await run(instance, client, args, watcher).catch((error) => {
    if (!(error instanceof Failure)) throw error;
    client.streams.err(`${error.message}\n`);
    return 1;
  });
  record?.(status);
  return status;
}
