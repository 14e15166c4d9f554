// What `claude-wez restore` prints.
import { harmlessLine } from "../agents/text.ts";
import { table } from "../inbox/table.ts";
import type { Client } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { isAlive } from "../os/processes.ts";
import { quote } from "../os/quote.ts";
import type { Listed } from "../restore/folder.ts";
import { folderOf, isFolder, startsAgent, type Step, type TabPlan } from "../restore/plan.ts";
import type { Result } from "../restore/reopen.ts";
import { ABOUT_WRAPPERS, commandLineOf, type Ticket } from "../restore/ticket.ts";
import { agentsIn, panesIn } from "../restore/workspace.ts";

const STARTS = {
  resumed: "resumed",
  picker: "choose its conversation there, since its id is unknown",
  fresh: "started afresh, since it had no conversation yet",
};

const STATES = {
  ready: [],
  asking: ["it is asking you something"],
  working: ["it is still at work"],
  starting: ["it is not ready yet"],
};

/** Local time, such as "2026-01-16 09:35". */
export function timeOf(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16).replace("T", " ") ?? "?";
}

function rowsAsText(rows: string[][]): string {
  return rows.length === 0 ? "" : table(rows.map((row) => row.map(harmlessLine)));
}

function runRows(all: Listed[]): string[][] {
  const ended = all.filter(({ isRunning }) => !isRunning);
  return all.map((listed) => {
    const { contents, isRunning } = listed;
    const agents = contents instanceof Failure ? contents.message : agentsIn(contents).map((a) => a.title).join(", ");
    return isRunning ? ["-", "still running", agents] : [`${ended.indexOf(listed) + 1}`, timeOf(listed.ended), agents];
  });
}

/** An agent that has been brought back is left out while it runs. */
function agentRows(all: Listed[]): string[][] {
  return all.flatMap(({ contents, ended }) => {
    const panes = contents instanceof Failure ? [] : panesIn(contents);
    return panes.filter(({ restored }) => !restored?.pid || !isAlive(restored.pid))
      .map(({ agent, directory }) => [agent!.title, timeOf(ended), agent!.kind, directory]);
  });
}

/** A workspace has a number once its WezTerm has ended. The text is empty if nothing is saved. */
export function listText(runs: Listed[], endedAgents: Listed[]): string {
  const tables = [
    [["N", "SAVED", "AGENTS"], ...runRows(runs)],
    [["TITLE", "ENDED", "KIND", "DIRECTORY"], ...agentRows(endedAgents)],
  ];
  return tables.filter((rows) => rows.length > 1).map(rowsAsText).join("\n");
}

/** A command as the user could paste it. */
function commandLine({ env }: Client, directory: string, ticket: Ticket): string {
  return `cd ${quote(directory)} && ${commandLineOf(env, ticket)}`;
}

/** What the user should know of an agent that starts. */
function remarksOn({ saved: { agent } }: Step, { window }: TabPlan, isAtWork: boolean = false): string[] {
  return [
    ...agent!.isInTurn && !agent!.isEmpty && !isAtWork ? ["its turn was cut off"] : [],
    ...window.workspace === "default" ? [] : [`in the workspace ${window.workspace}`],
  ];
}

/** For a step that starts no agent. Undefined if there is nothing to say. */
function otherNews(client: Client, { saved: { directory }, outcome, opens }: Step): string | undefined {
  if (outcome.is === "lost") return `not resumed: ${outcome.reason}`;
  if (outcome.is === "open") return `already open in ${outcome.where}`;
  if (outcome.is === "teammate") {
    if (!outcome.ticket) return "a teammate, which is lost; no transcript was found";
    return `a teammate, which is lost; for its transcript: ${commandLine(client, directory, outcome.ticket)}`;
  }
  const hasLostFolder = outcome.is === "shell" && opens && directory !== "" && !isFolder(directory);
  return hasLostFolder ? `in your home folder, since its own has gone: ${directory}` : undefined;
}

/** Teammates go unmentioned once the other agents are all back. */
function worthTelling(tabs: TabPlan[]): [Step, TabPlan][] {
  const isNews = tabs.some(({ steps }) => steps.some(({ outcome }) => startsAgent(outcome) || outcome.is === "lost"));
  return tabs.flatMap((tab) =>
    tab.steps.filter(({ outcome }) => isNews || outcome.is !== "teammate").map((step): [Step, TabPlan] => [step, tab])
  );
}

export function dryRunText(client: Client, tabs: TabPlan[]): string {
  return rowsAsText(
    worthTelling(tabs).flatMap(([step, tab]) => {
      const { saved: { agent, directory }, outcome, opens } = step;
      const title = agent?.title ?? "a shell";
      if (!startsAgent(outcome)) {
        const news = otherNews(client, step) ?? (opens ? `cd ${quote(directory)}` : undefined);
        return news ? [[title, news]] : [];
      }
      const { hold } = outcome.ticket;
      const remarks = [...hold ? [`held: ${hold}`] : [], ...remarksOn(step, tab)].join("; ");
      return [[title, commandLine(client, folderOf(step), outcome.ticket) + (remarks && `  # ${remarks}`)]];
    }),
  );
}

/** Why an agent is held, if it is. One that was held by an earlier `restore` has no result. */
function holdOf({ outcome }: Step, { answer }: Result = {}): string | undefined {
  if (answer) return "hold" in answer ? answer.hold : undefined;
  return startsAgent(outcome) ? outcome.ticket.hold : undefined;
}

function newsOf(client: Client, step: Step, tab: TabPlan, result: Result = {}): string | undefined {
  const { pane, answer, state } = result;
  const hold = holdOf(step, result);
  if (hold !== undefined) return `held: ${hold}`;
  if (answer && "failure" in answer) return `${pane ? "not resumed" : "not opened"}: ${answer.failure}`;
  if (!startsAgent(step.outcome)) return otherNews(client, step);
  if (state === "ended") return "ended as it started; its pane shows why";
  const remarks = remarksOn(step, tab, state === "working");
  return [STARTS[step.outcome.is], ...remarks, ...STATES[state ?? "starting"]].join("; ");
}

export function resultsText(client: Client, tabs: TabPlan[], results: Map<Step, Result>): string {
  const told = worthTelling(tabs);
  const rows = told.flatMap(([step, tab]) => {
    const result = results.get(step);
    const news = newsOf(client, step, tab, result);
    const pane = result ? result.pane : holdOf(step) && step.saved.restored?.pane;
    return news ? [[step.saved.agent?.title ?? "a shell", pane ?? "-", news]] : [];
  });
  const isAnyHeld = told.some(([step]) => holdOf(step, results.get(step)) !== undefined);
  const advice = `\nA held agent's pane has its command typed, for you to complete and run.\n${ABOUT_WRAPPERS}\n`;
  return rowsAsText(rows) + (isAnyHeld ? advice : "");
}
