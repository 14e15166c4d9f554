// Opens the tabs of a plan, each pane with a fresh shell, and sees their agents start.
import type { AgentList } from "../agents/list.ts";
import { NEXT_AGENT, writeNotes } from "../agents/notes.ts";
import { reconnect } from "../connection/connect.ts";
import type { Connection } from "../connection/connection.ts";
import { listPanes, readLines } from "../connection/panes.ts";
import { mapPanes } from "../layout/cell.ts";
import { removePane } from "../layout/split.ts";
import type { Job } from "../mux/keeper/jobs.ts";
import { shortHash } from "../os/bytes.ts";
import type { Environment } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { invocationOf } from "../os/invocation.ts";
import { isExecutable } from "../os/paths.ts";
import { isAlive, ProcessTable } from "../os/processes.ts";
import { home, loginShell } from "../os/users.ts";
import { sleep } from "../os/wait.ts";
import type { UsersTab } from "../tmux/programs/users-tab.ts";
import { sameVariables } from "./accounts.ts";
import { folderOf, formerPane, isFolder, type Restoring, startsAgent, type Step, type TabPlan } from "./plan.ts";
import { startInPane } from "./start.ts";
import type { Answer } from "./ticket.ts";
import { layoutOf, type SavedPane, type SavedWindow } from "./workspace.ts";

/** How long the agents get to start. */
const START_TIMEOUT = 20_000;
/** How long a shell gets to finish drawing its prompt. */
const DRAW_DELAY = 300;
/** WezTerm sets these for each pane, so they are not in its own environment. */
const TERMINALS_VARIABLE = /^(TERM|COLORTERM|TERM_PROGRAM(_VERSION)?|WEZTERM_(?!PANE).*)$/;

/** What came of a step that was to get a pane. `state` is that of an agent that has started. */
export interface Result {
  pane?: string;
  answer?: Answer;
  state?: "ready" | "asking" | "working" | "ended";
}

/** Records where a saved pane has been opened. */
export type NoteRestored = (step: Step, restored: SavedPane["restored"]) => void;

/** What a tab that the user opens would start with: WezTerm's own environment, and none of the caller's project. */
async function freshEnvironment(connection: Connection): Promise<Environment> {
  const { env } = connection.client;
  const table = new ProcessTable();
  const wezterm = (await listPanes(connection)).map(({ tty }) => table.first(tty)?.parent).find(Boolean);
  const terminals = Object.entries(env).filter(([name]) => TERMINALS_VARIABLE.test(name));
  const own = wezterm === undefined ? undefined : invocationOf(wezterm)?.env;
  return { HOME: home(env), LANG: env.LANG, ...own, ...Object.fromEntries(terminals) };
}

/** `env` is the caller's. Of that, a pane gets only what chose its agent's account, which no file may hold. */
async function jobOf(env: Environment, step: Step): Promise<Job> {
  const { shell, accounts } = step.saved.agent?.origin ?? {};
  const usual = [env.SHELL ?? "", loginShell()].find(isExecutable) ?? "/bin/sh";
  const directory = folderOf(step);
  return {
    argv: shell && isExecutable(shell[0]) ? shell : [usual, "-l"],
    cwd: isFolder(directory) ? directory : home(env),
    variables: { SHELL: usual, ...accounts && await sameVariables(accounts, env) },
  };
}

/** The room of a pane that doesn't come back goes to the one before it, as a teammate's does to its lead. */
async function requestFor(env: Environment, { window, tab, steps }: TabPlan, beside?: string): Promise<UsersTab> {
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
    jobs: await Promise.all(opening.map((step) => jobOf(env, step))),
  };
}

/** For each saved window that an earlier `restore` has opened, one of its panes. */
function formerWindows({ present }: Restoring, tabs: TabPlan[]): Map<SavedWindow, string> {
  return new Map(tabs.flatMap(({ window, tab }) => {
    const former = tab.panes.map((pane) => formerPane(pane, present)).find(Boolean);
    return former ? [[window, former]] : [];
  }));
}

async function hashOfScreen(connection: Connection, pane: string): Promise<string | undefined> {
  const text = await readLines(connection, pane, Infinity).catch(() => undefined);
  return text && shortHash(text.replace(/\s/g, ""));
}

/** Closes the pane of an earlier try, unless the user has done anything there. */
async function closeFormer(connection: Connection, { present }: Restoring, { saved }: Step): Promise<void> {
  const former = formerPane(saved, present);
  const left = saved.restored?.screen;
  if (former && left && left === await hashOfScreen(connection, former)) {
    await connection.run("kill-pane", "-t", former);
  }
}

/** The notes wait in the pane, so they reach an agent that starts after `restore` has ended. */
async function leaveNotes(connection: Connection, { saved }: Step, pane: string, taken: string[]): Promise<void> {
  const { nickname = "", isOpened, isUnread } = saved.agent!;
  const free = taken.includes(nickname.toLowerCase()) ? "" : nickname;
  await writeNotes(connection, pane, NEXT_AGENT, {
    nickname: free,
    opened: isOpened ? "yes" : "",
    unread: isUnread ? "yes" : "",
  });
}

function pidOf({ answer }: Result): number | undefined {
  return answer && "pid" in answer ? answer.pid : undefined;
}

/** Waits until each agent is ready, asks something, is still at work or has ended. A picker need only have started. */
async function seeStarted(list: AgentList, results: Map<Step, Result>): Promise<void> {
  const starting = (): [Step, Result][] => [...results].filter(([, result]) => pidOf(result) && !result.state);
  await list.until((all) => {
    for (const [step, result] of starting()) {
      const seen = all.find(({ pane }) => pane === result.pane);
      if (!isAlive(pidOf(result)!)) result.state = "ended";
      else if (!seen) continue;
      else if (step.outcome.is === "picker") result.state = "ready";
      else if (seen.state !== "busy") result.state = seen.state;
      // A daemon goes on with a turn after WezTerm has ended.
      else if (seen.status === "working" && step.saved.agent!.isInTurn) result.state = "working";
    }
    return starting().length === 0;
  }, START_TIMEOUT);
}

/** Each pane is noted in the saved workspace as soon as it is open, so that a second `restore` knows of it. */
export async function reopen(
  list: AgentList,
  restoring: Restoring,
  tabs: TabPlan[],
  note: NoteRestored,
): Promise<Map<Step, Result>> {
  const { connection } = list;
  const { client, present } = restoring;
  const run = present.run!;
  const opener = await reconnect({ ...client, env: await freshEnvironment(connection) }, connection.address);
  // A nickname that another agent has taken meanwhile stays that agent's.
  const taken = (await list.exact()).flatMap(({ nickname }) => nickname?.toLowerCase() ?? []);
  const windows = formerWindows(restoring, tabs);
  const own = await connection.namedPane();
  const results = new Map<Step, Result>();
  const starts: Promise<void>[] = [];

  const start = async (step: Step, pane: string): Promise<void> => {
    const { outcome } = step;
    const result: Result = { pane };
    results.set(step, result);
    note(step, { run, pane, hasAgent: startsAgent(outcome) });
    if (!startsAgent(outcome)) return;
    await leaveNotes(connection, step, pane, taken);
    result.answer = await startInPane(connection, pane, outcome.ticket);
    note(step, { run, pane, hasAgent: true, pid: pidOf(result) });
  };
  const open = async (tab: TabPlan, opening: Step[]): Promise<void> => {
    // The caller's window stands for the first that was in its workspace.
    const isFirst = tabs.find(({ window }) => window.workspace === tab.window.workspace)!.window === tab.window;
    const request = await requestFor(client.env, tab, windows.get(tab.window) ?? (isFirst ? own : undefined));
    const ids = (await opener.run("--open-tab", JSON.stringify(request))).trim().split(" ").map((id) => `%${id}`);
    windows.set(tab.window, ids[0]);
    starts.push(...opening.map((step, at) => start(step, ids[at])));
    for (const step of opening) await closeFormer(connection, restoring, step);
  };

  for (const tab of tabs) {
    const opening = tab.steps.filter(({ opens }) => opens);
    if (opening.length === 0) continue;
    await open(tab, opening).catch((error) => {
      if (!(error instanceof Failure)) throw error;
      for (const step of opening) if (!results.has(step)) results.set(step, { answer: { failure: error.message } });
    });
  }
  await Promise.all(starts);
  await seeStarted(list, results);

  const unstarted = [...results].filter(([, result]) => result.pane && hasFailed(result));
  if (unstarted.length > 0) await sleep(DRAW_DELAY);
  for (const [step, { pane }] of unstarted) {
    note(step, { run, pane: pane!, hasAgent: true, screen: await hashOfScreen(connection, pane!) });
  }
  return results;
}

/** Whether an agent was to start, and is not running. */
export function hasFailed(result: Result): boolean {
  return result.answer !== undefined && (pidOf(result) === undefined || result.state === "ended");
}
