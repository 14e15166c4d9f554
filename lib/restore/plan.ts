// Decides what becomes of each pane of a saved workspace. It opens nothing.
import { flagsOf } from "../agents/arguments.ts";
import { runningJobs, teammatesSession } from "../agents/claude-code.ts";
import { ID } from "../agents/entry.ts";
import type { Kind } from "../agents/kind.ts";
import { findTranscript, sessionsFolder } from "../agents/session.ts";
import type { Client } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { absolute, basename, stat } from "../os/paths.ts";
import { isAlive } from "../os/processes.ts";
import { withLastChoices } from "./choices.ts";
import { startOf } from "./folder.ts";
import type { Present } from "./present.ts";
import type { Ticket } from "./ticket.ts";
import type { SavedAgent, SavedPane, SavedTab, SavedWindow, Workspace } from "./workspace.ts";

export type Outcome =
  /** Its agent starts, unless it is held: with its conversation, with its own list of them, or afresh as it had none. */
  | { is: "resumed" | "picker" | "fresh"; ticket: Ticket }
  /** A pane that had no agent. */
  | { is: "shell" }
  /** Its agent can't come back. `isFault` if it could have, were something not missing. */
  | { is: "lost"; reason: string; isFault: boolean }
  /** `ticket` opens its transcript. */
  | { is: "teammate"; ticket?: Ticket }
  | { is: "open"; where: string }
  /** The user has quit it since, or has asked for another. */
  | { is: "unwanted" };

export interface Step {
  saved: SavedPane;
  outcome: Outcome;
  /** Whether it gets a pane. */
  opens: boolean;
}

export interface TabPlan {
  window: SavedWindow;
  tab: SavedTab;
  /** One for each of its panes. */
  steps: Step[];
}

export interface Restoring {
  client: Client;
  kinds: Kind[];
  present: Present;
  /** The name of the workspace. */
  name: string;
  /** What the user asked for by name or number. Agents that they have quit since then come back too. */
  chosen?: SavedPane | "all";
}

export function startsAgent(outcome: Outcome): outcome is Extract<Outcome, { ticket: Ticket }> {
  return outcome.is === "resumed" || outcome.is === "picker" || outcome.is === "fresh";
}

export function isFolder(path: string): boolean {
  return stat(path)?.isDirectory === true;
}

/** The folder that a step's pane starts in. */
export function folderOf({ saved: { agent, directory }, outcome }: Step): string {
  return outcome.is === "resumed" && agent?.startedIn && isFolder(agent.startedIn) ? agent.startedIn : directory;
}

/** The pane that an earlier `restore` opened for it, if that is still there. */
export function formerPane({ restored }: SavedPane, { run, panes }: Present): string | undefined {
  return restored && restored.run === run && panes.includes(restored.pane) ? restored.pane : undefined;
}

/** An agent gets the folder of sessions that it had, whichever its shell has. */
function variablesOf({ entry: { home_variable: name } }: Kind, { home = "" }: SavedAgent): Record<string, string> {
  return name ? { [name]: home } : {};
}

function homeFor({ env }: Client, kind: Kind, saved: SavedAgent): string | undefined {
  return sessionsFolder(kind.entry, { ...env, ...variablesOf(kind, saved) });
}

/** Why an agent can't be started as it was, whatever its new shell's environment is. */
function holdOf({ origin, droppedFlags }: SavedAgent): string | undefined {
  if (!origin) return "the claude-wez that saved it didn't note its limits or its account";
  if (origin.isUnreadable) return "the arguments or the environment that it was started with couldn't be read";
  if (droppedFlags.length > 0) return `it was started with ${droppedFlags.join(", ")}, which can't be saved`;
  if (origin.resumeWith !== undefined) return undefined;
  if (origin.wrapper !== undefined) {
    return `it ran under ${origin.wrapper}, which may have set its limits or its account`;
  }
  return origin.isConfined ? "it was confined, as by a sandbox, and a new pane is not" : undefined;
}

/** The name is tried before the path, which may be of a version that has since been replaced. */
function programsOf({ cwd }: Client, { command: [name], entry }: Kind, { origin }: SavedAgent): string[] {
  const named = name.includes("/") ? absolute(name, cwd) : name;
  if (entry.command || origin?.program === undefined) return [named];
  // A shell script may be a wrapper that has the agent's name.
  return origin.isShellScript ? [origin.program, named] : [named, origin.program];
}

/** `form` is the arguments that say which conversation to open. */
function ticketFor(client: Client, kind: Kind, saved: SavedAgent, form: string[], transcript?: string): Ticket {
  const { entry, command: [name, ...standing] } = kind;
  const { title, origin } = saved;
  // The flags are picked again, so that no file can make a prompt of one.
  const flags = withLastChoices(entry, saved, flagsOf(entry, saved.flags.flat()).kept, transcript);
  const args = [...form, ...flags.flat()];
  const common = { title, variables: variablesOf(kind, saved), hold: holdOf(saved) };
  if (origin?.resumeWith !== undefined) return { ...common, programs: [origin.resumeWith], args, hasLauncher: false };
  return {
    ...common,
    programs: programsOf(client, kind, saved),
    args: [...standing, ...args],
    hasLauncher: origin?.hasLauncher ?? basename(name) === "claude",
    accounts: origin?.accounts && { ...origin.accounts, patterns: entry.account_variables ?? [] },
  };
}

function withId(form: string[], id: string): string[] {
  return form.map((word) => word.replaceAll(ID, id));
}

function teammateOutcome({ client, name }: Restoring, kind: Kind, saved: SavedAgent, directory: string): Outcome {
  const { entry } = kind;
  const id = teammatesSession(homeFor(client, kind, saved) ?? "", directory, saved.teammate!, startOf(name));
  const ticket = id && entry.resume ? ticketFor(client, kind, saved, withId(entry.resume, id)) : undefined;
  return { is: "teammate", ticket };
}

function conversationOutcome(client: Client, kind: Kind, saved: SavedAgent): Outcome {
  const { resume, resume_picker: picker } = kind.entry;
  const { sessionId, job } = saved;
  if (!resume?.length) return { is: "lost", reason: `${kind.label} can't resume by id`, isFault: false };
  if (sessionId === undefined) {
    if (picker?.length) return { is: "picker", ticket: ticketFor(client, kind, saved, picker) };
    return { is: "lost", reason: `its session is unknown, and ${kind.label} has no picker to open`, isFault: false };
  }
  const home = homeFor(client, kind, saved);
  // A session that Claude Code's daemon is still running has the limits and the account that it had.
  if (job && home && runningJobs(home).has(job)) {
    const ticket = ticketFor(client, kind, saved, []);
    return { is: "resumed", ticket: { ...ticket, args: ["attach", job], accounts: undefined, hold: undefined } };
  }
  const transcript = findTranscript(kind.entry, home, sessionId);
  if (transcript || !kind.entry.transcript || !home) {
    return { is: "resumed", ticket: ticketFor(client, kind, saved, withId(resume, sessionId), transcript) };
  }
  if (saved.isEmpty) return { is: "fresh", ticket: ticketFor(client, kind, saved, []) };
  throw new Failure(`the transcript of ${sessionId} has gone from ${home}`);
}

/** Where an agent is open: by its conversation, or else by what an earlier `restore` started for it. */
function placeOf(pane: SavedPane, present: Present): string | undefined {
  const { agent, restored } = pane;
  const bySession = present.sessions.get(agent?.sessionId ?? "");
  if (bySession || !restored?.hasAgent) return bySession;
  const former = formerPane(pane, present);
  const isStillThere = restored.pid !== undefined && present.runs.includes(restored.run) && isAlive(restored.pid);
  if (isStillThere) return former ?? `process ${restored.pid}`;
  return present.agentPanes.find((id) => id === former && restored.pid === undefined);
}

function outcomeOf(restoring: Restoring, pane: SavedPane): Outcome {
  const { client, kinds, present, chosen } = restoring;
  const { agent: saved, directory } = pane;
  if (typeof chosen === "object" && chosen !== pane) return { is: "unwanted" };
  if (!saved) return { is: "shell" };
  if (saved.isQuit && !chosen) return { is: "unwanted" };
  const where = placeOf(pane, present);
  if (where) return { is: "open", where };
  try {
    const kind = kinds.find(({ name }) => name === saved.kind);
    if (!kind) throw new Failure(`agents.toml no longer has ${saved.kind}`);
    if (saved.teammate) return teammateOutcome(restoring, kind, saved, directory);
    if (!isFolder(directory)) {
      throw new Failure(directory ? `its folder has gone: ${directory}` : "its folder is unknown");
    }
    return conversationOutcome(client, kind, saved);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return saved.teammate ? { is: "teammate" } : { is: "lost", reason: error.message, isFault: true };
  }
}

function planTab(restoring: Restoring, { panes }: SavedTab): Step[] {
  const { present } = restoring;
  const outcomes = panes.map((pane) => {
    const outcome = outcomeOf(restoring, pane);
    // Two panes may have had one conversation.
    if (outcome.is === "resumed") present.sessions.set(pane.agent!.sessionId!, "another tab or pane");
    return outcome;
  });
  // The other panes come back for the sake of an agent that isn't open.
  const isWanted = outcomes.some((outcome) => startsAgent(outcome) || outcome.is === "lost");
  return panes.map((saved, at) => {
    const outcome = outcomes[at];
    const isThere = formerPane(saved, present) !== undefined;
    // Trying again could only hold it again.
    if (startsAgent(outcome)) return { saved, outcome, opens: !isThere || outcome.ticket.hold === undefined };
    const canBeShell = outcome.is === "shell" || (outcome.is === "lost" && isFolder(saved.directory));
    return { saved, outcome, opens: isWanted && canBeShell && !isThere };
  });
}

export function plan(workspace: Workspace, restoring: Restoring): TabPlan[] {
  const present = { ...restoring.present, sessions: new Map(restoring.present.sessions) };
  return workspace.windows.flatMap((window) =>
    window.tabs.map((tab) => ({ window, tab, steps: planTab({ ...restoring, present }, tab) }))
  );
}
