// Opens the tabs of a plan, and sees their agents start.
import type { Connection } from "../connection/connection.ts";
import { mapPanes } from "../layout/cell.ts";
import { removePane } from "../layout/split.ts";
import type { Job } from "../mux/keeper/jobs.ts";
import { isShell, nameOf, readsTerminal } from "../os/argv.ts";
import type { Environment } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { isExecutable } from "../os/paths.ts";
import { ProcessTable } from "../os/processes.ts";
import { home, loginShell } from "../os/users.ts";
import { poll } from "../os/wait.ts";
import { listNotedPanes, noteNickname, noteOpened } from "../relay/notes.ts";
import { type AgentStatus, Roster } from "../relay/roster.ts";
import type { UsersTab } from "../tmux/programs/users-tab.ts";
import type { WorkspaceFolder } from "./folder.ts";
import { type Circumstances, folderOf, formerPane, isFolder, startsAgent, type Step, type TabPlan } from "./plan.ts";
import { layoutOf, panesIn, type SavedWindow } from "./workspace.ts";

/** How long the agents get to start. */
const START_TIMEOUT = 20_000;
/** Runs an agent, and then becomes a login shell, as WezTerm's own panes are. */
const THEN_SHELL = 'trap : INT QUIT; "$@"; exec "$SHELL" -l';

/** What came of a step that was to get a pane. */
export type Result =
  | { pane: string; state: "starting" | "ready" | "asking" | "working" | "ended" }
  | { pane?: undefined; failure: string };

function jobOf(env: Environment, step: Step): Job {
  const { outcome } = step;
  const directory = folderOf(step);
  const shell = [env.SHELL ?? "", loginShell()].find(isExecutable) ?? "/bin/sh";
  const cwd = isFolder(directory) ? directory : home(env);
  if (!startsAgent(outcome)) return { argv: [shell, "-l"], cwd, variables: { SHELL: shell } };
  const { argv, variables } = outcome.command;
  // JSON would lose a variable that is to be removed, so `env` does that.
  const removals = Object.keys(variables).filter((name) => !variables[name]).flatMap((name) => ["-u", name]);
  const script = ["/usr/bin/env", ...removals, "/bin/sh", "-c", THEN_SHELL, "sh"];
  return { argv: [...script, ...argv], cwd, variables: { ...variables, SHELL: shell } };
}

/** The room of a pane that doesn't come back goes to the one before it, as a teammate's does to its lead. */
function requestFor(env: Environment, { window, tab, steps }: TabPlan, beside: string | undefined): UsersTab {
  const opening = steps.filter(({ opens }) => opens);
  const layout = steps.reduceRight((rest, { opens }, at) => opens ? rest : removePane(rest, at), layoutOf(tab)!);
  const active = opening.indexOf(steps[tab.active]);
  return {
    workspace: window.workspace,
    sessionName: window.sessionName,
    beside: beside === undefined ? undefined : Number(beside.slice(1)),
    title: tab.title,
    layout: mapPanes(layout, (at) => opening.indexOf(steps[at])),
    active: Math.max(0, active),
    isZoomed: tab.isZoomed && active >= 0,
    jobs: opening.map((step) => jobOf(env, step)),
  };
}

/** For each saved window that an earlier `restore` has opened, one of its panes. */
function formerWindows({ present }: Circumstances, tabs: TabPlan[]): Map<SavedWindow, string> {
  return new Map(tabs.flatMap(({ window, tab }) => {
    const former = tab.panes.map((pane) => formerPane(pane, present)).find(Boolean);
    return former ? [[window, former]] : [];
  }));
}

function isAtPrompt(table: ProcessTable, tty: string): boolean {
  const argv = table.foreground(tty).slice(0, 1).flatMap(({ pid }) => table.arguments(pid));
  return isShell(nameOf(argv)) && readsTerminal(argv);
}

/** A nickname that another agent has taken meanwhile stays that agent's. */
async function giveNotes(
  connection: Connection,
  { saved }: Step,
  seen: AgentStatus,
  all: AgentStatus[],
): Promise<void> {
  const { nickname = "", isOpened } = saved.agent!;
  const isTaken = all.some((other) => other !== seen && other.nickname?.toLowerCase() === nickname.toLowerCase());
  const note = isOpened ? noteOpened : noteNickname;
  if (isOpened || nickname) await note(connection, seen.pane.id, seen.process.pid, isTaken ? "" : nickname);
}

/** Waits until each agent is ready, asks something, is still at work or has ended. A picker need only have started. */
async function seeStarted(
  connection: Connection,
  { agents }: Circumstances,
  results: Map<Step, Result>,
): Promise<void> {
  const roster = new Roster(connection, agents);
  const noted = new Set<number>();
  await poll(async () => {
    const panes = await listNotedPanes(connection);
    const all = await roster.look(panes);
    const table = new ProcessTable();
    for (const [step, result] of results) {
      if (result.pane === undefined || result.state !== "starting") continue;
      const seen = all.find(({ pane }) => pane.id === result.pane);
      const pane = panes.find(({ id }) => id === result.pane);
      if (!seen) {
        if (!pane || isAtPrompt(table, pane.tty)) result.state = "ended";
        continue;
      }
      if (!noted.has(seen.process.pid)) await giveNotes(connection, step, seen, all);
      noted.add(seen.process.pid);
      if (step.outcome.is === "picker") result.state = "ready";
      else if (seen.state !== "busy") result.state = seen.state;
      // Codex's daemon goes on with a turn after WezTerm has ended.
      else if (seen.working && step.saved.agent!.isInTurn) result.state = "working";
    }
    return [...results.values()].every((result) => result.pane === undefined || result.state !== "starting");
  }, { timeout: START_TIMEOUT, interval: 400 });
}

/** Each pane is noted in the saved workspace as soon as it is open, so that a second `restore` leaves it alone. */
export async function reopen(
  connection: Connection,
  folder: WorkspaceFolder,
  circumstances: Circumstances,
  tabs: TabPlan[],
): Promise<Map<Step, Result>> {
  const { client: { env }, present, run } = circumstances;
  const steps = tabs.flatMap((tab) => tab.steps);
  const windows = formerWindows(circumstances, tabs);
  const own = await connection.namedPane();
  const results = new Map<Step, Result>();
  for (const tab of tabs) {
    const opening = tab.steps.filter(({ opens }) => opens);
    if (opening.length === 0) continue;
    try {
      // The caller's window stands for the first that was in its workspace.
      const isFirst = tabs.find(({ window }) => window.workspace === tab.window.workspace)!.window === tab.window;
      const request = requestFor(env, tab, windows.get(tab.window) ?? (isFirst ? own : undefined));
      const ids = (await connection.run("--open-tab", JSON.stringify(request))).trim().split(" ").map((id) => `%${id}`);
      windows.set(tab.window, ids[0]);
      opening.forEach((step, at) => {
        results.set(step, { pane: ids[at], state: startsAgent(step.outcome) ? "starting" : "ready" });
      });
      folder.edit(run, (workspace) => {
        opening.forEach((step, at) => {
          const pane = panesIn(workspace)[steps.indexOf(step)];
          pane.restored = { run: present.run!, pane: ids[at], hasAgent: startsAgent(step.outcome) };
          delete pane.agent?.isQuit;
        });
      });
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      for (const step of opening) if (!results.has(step)) results.set(step, { failure: error.message });
    }
  }
  await seeStarted(connection, circumstances, results);
  return results;
}
