// What `claude-wez restore` prints.
import type { Client } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { basename, searchPath, which } from "../os/paths.ts";
import { quote } from "../os/quote.ts";
import { harmlessLine } from "../relay/envelope.ts";
import type { Listed } from "../restore/folder.ts";
import { type Command, folderOf, isFolder, startsAgent, type Step, type TabPlan } from "../restore/plan.ts";
import type { Result } from "../restore/reopen.ts";
import { agentsIn } from "../restore/workspace.ts";
import { table } from "./table.ts";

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

/** Only those whose WezTerm has ended have a number. */
export function listText(all: Listed[]): string {
  const ended = all.filter(({ isRunning }) => !isRunning);
  const rows = all.map((listed) => {
    const { saved, contents, isRunning } = listed;
    const agents = contents instanceof Failure ? contents.message : agentsIn(contents).map((a) => a.title).join(", ");
    return [isRunning ? "-" : `${ended.indexOf(listed) + 1}`, isRunning ? "still running" : timeOf(saved), agents];
  });
  return rowsAsText([["N", "SAVED", "AGENTS"], ...rows]);
}

/** A command as the user could paste it. */
function commandLine({ env }: Client, directory: string, { argv: [program, ...args], variables }: Command): string {
  const name = which(basename(program), searchPath(env)) === program ? basename(program) : program;
  const settings = Object.entries(variables).map(([variable, value]) =>
    value ? `${variable}=${quote(value)} ` : env[variable] ? `env -u ${variable} ` : ""
  );
  return `cd ${quote(directory)} && ${settings.join("")}${quote(name, ...args)}`;
}

/** What the user should know of an agent that starts. */
function remarksOn({ saved: { agent } }: Step, { window }: TabPlan, isAtWork: boolean = false): string[] {
  return [
    ...agent!.isInTurn && !agent!.isEmpty && !isAtWork ? ["its turn was cut off"] : [],
    ...agent!.droppedFlags.length > 0 ? [`without ${agent!.droppedFlags.join(", ")}`] : [],
    ...window.workspace === "default" ? [] : [`in the workspace ${window.workspace}`],
  ];
}

/** For a step that starts no agent. Undefined if there is nothing to say. */
function otherNews(client: Client, { saved: { directory }, outcome, opens }: Step): string | undefined {
  if (outcome.is === "lost") return `not resumed: ${outcome.reason}`;
  if (outcome.is === "open") return `already open in ${outcome.where}`;
  if (outcome.is === "teammate") {
    if (!outcome.command) return "a teammate, which is lost; no transcript was found";
    return `a teammate, which is lost; for its transcript: ${commandLine(client, directory, outcome.command)}`;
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
      const remarks = remarksOn(step, tab).join("; ");
      return [[title, commandLine(client, folderOf(step), outcome.command) + (remarks && `  # ${remarks}`)]];
    }),
  );
}

function newsOf(client: Client, step: Step, tab: TabPlan, result: Result | undefined): string | undefined {
  if (result && result.pane === undefined) return `not opened: ${result.failure}`;
  if (!result || !startsAgent(step.outcome)) return otherNews(client, step);
  if (result.state === "ended") return "ended as it started; its pane shows why";
  const remarks = remarksOn(step, tab, result.state === "working");
  return [STARTS[step.outcome.is], ...remarks, ...STATES[result.state]].join("; ");
}

export function resultsText(client: Client, tabs: TabPlan[], results: Map<Step, Result>): string {
  return rowsAsText(
    worthTelling(tabs).flatMap(([step, tab]) => {
      const result = results.get(step);
      const news = newsOf(client, step, tab, result);
      return news ? [[step.saved.agent?.title ?? "a shell", result?.pane ?? "-", news]] : [];
    }),
  );
}
