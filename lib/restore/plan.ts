// Decides what becomes of each pane of a saved workspace. It opens nothing.
import type { Client, Environment } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { stat } from "../os/paths.ts";
import type { Agent } from "../relay/agent.ts";
import { flagsOf, homeOf, ID } from "../relay/resume.ts";
import { findTranscript } from "../relay/session.ts";
import { commandOf } from "../relay/start.ts";
import { startOf } from "./folder.ts";
import type { Present } from "./present.ts";
import { teammatesSession } from "./teammates.ts";
import type { SavedAgent, SavedPane, SavedTab, SavedWindow, Workspace } from "./workspace.ts";

export interface Command {
  argv: string[];
  /** Changes to the caller's environment. */
  variables: Environment;
}

export type Outcome =
  /** Its agent starts: with its conversation, with its own list of conversations, or afresh since it had none. */
  | { is: "resumed" | "picker" | "fresh"; command: Command }
  /** A pane that had no agent. */
  | { is: "shell" }
  /** Its agent can't come back. `isFault` if it could have, were something not missing. */
  | { is: "lost"; reason: string; isFault: boolean }
  /** `command` opens its transcript. */
  | { is: "teammate"; command?: Command }
  | { is: "open"; where: string }
  | { is: "quit" };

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

export interface Circumstances {
  client: Client;
  agents: Agent[];
  present: Present;
  /** The run that saved the workspace. */
  run: string;
  /** The user asked for this very workspace, so agents that they have quit since come back too. */
  isChosen: boolean;
}

export function startsAgent(outcome: Outcome): outcome is Extract<Outcome, { command: Command }> {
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

/** An agent gets the folder of sessions that it had, whichever the caller has. */
function variablesOf({ entry: { home_variable: name } }: Agent, { home }: SavedAgent): Environment {
  return name ? { [name]: home } : {};
}

function homeFor({ env }: Client, agent: Agent, saved: SavedAgent): string | undefined {
  return homeOf(agent.entry, { ...env, ...variablesOf(agent, saved) });
}

function commandFor(client: Client, agent: Agent, saved: SavedAgent, form: string[], id: string = ""): Command {
  // The flags are picked again, so that no file can make a prompt of one.
  const flags = flagsOf(agent.entry, saved.flags.flat()).kept.flat();
  const args = [...form.map((word) => word.replaceAll(ID, id)), ...flags];
  return { argv: commandOf(client, agent, args), variables: variablesOf(agent, saved) };
}

function teammateOutcome({ client, run }: Circumstances, agent: Agent, saved: SavedAgent): Outcome {
  const { entry } = agent;
  const id = teammatesSession(entry, homeFor(client, agent, saved), saved.teammate!, startOf(run));
  return {
    is: "teammate",
    command: id && entry.resume ? commandFor(client, agent, saved, entry.resume, id) : undefined,
  };
}

function conversationOutcome(client: Client, agent: Agent, saved: SavedAgent): Outcome {
  const { resume, resume_picker: picker, transcript } = agent.entry;
  const { sessionId } = saved;
  if (!resume?.length) return { is: "lost", reason: `${agent.label} can't resume by id`, isFault: false };
  if (sessionId === undefined) {
    if (picker?.length) return { is: "picker", command: commandFor(client, agent, saved, picker) };
    return { is: "lost", reason: `its session is unknown, and ${agent.label} has no picker to open`, isFault: false };
  }
  const home = homeFor(client, agent, saved);
  if (!transcript || !home || findTranscript(agent.entry, home, sessionId)) {
    return { is: "resumed", command: commandFor(client, agent, saved, resume, sessionId) };
  }
  if (saved.isEmpty) return { is: "fresh", command: commandFor(client, agent, saved, []) };
  throw new Failure(`the transcript of ${sessionId} has gone from ${home}`);
}

function outcomeOf(circumstances: Circumstances, pane: SavedPane): Outcome {
  const { client, agents, present, isChosen } = circumstances;
  const { agent: saved, directory, restored } = pane;
  if (!saved) return { is: "shell" };
  const where = present.sessions.get(saved.sessionId ?? "") ?? (restored?.hasAgent && formerPane(pane, present));
  if (saved.isQuit && !isChosen) return { is: "quit" };
  if (where) return { is: "open", where };
  try {
    const agent = agents.find(({ name }) => name === saved.kind);
    if (!agent) throw new Failure(`agents.toml no longer has ${saved.kind}`);
    if (saved.teammate) return teammateOutcome(circumstances, agent, saved);
    if (!isFolder(directory)) {
      throw new Failure(directory ? `its folder has gone: ${directory}` : "its folder is unknown");
    }
    return conversationOutcome(client, agent, saved);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return saved.teammate ? { is: "teammate" } : { is: "lost", reason: error.message, isFault: true };
  }
}

function planTab(circumstances: Circumstances, { panes }: SavedTab): Step[] {
  const { present } = circumstances;
  const outcomes = panes.map((pane) => {
    const outcome = outcomeOf(circumstances, pane);
    // Two panes may have had one conversation.
    if (outcome.is === "resumed") present.sessions.set(pane.agent!.sessionId!, "another tab or pane");
    return outcome;
  });
  // The other panes come back for the sake of an agent that isn't open.
  const isWanted = outcomes.some((outcome) => startsAgent(outcome) || outcome.is === "lost");
  return panes.map((saved, at) => {
    const outcome = outcomes[at];
    const canBeShell = outcome.is === "shell" || (outcome.is === "lost" && isFolder(saved.directory));
    return { saved, outcome, opens: startsAgent(outcome) || (isWanted && canBeShell && !formerPane(saved, present)) };
  });
}

export function plan(workspace: Workspace, circumstances: Circumstances): TabPlan[] {
  const present = { ...circumstances.present, sessions: new Map(circumstances.present.sessions) };
  return workspace.windows.flatMap((window) =>
    window.tabs.map((tab) => ({ window, tab, steps: planTab({ ...circumstances, present }, tab) }))
  );
}
