// The table of agents, in full and as it is drawn live in a pane of any width.
import { basename } from "../os/paths.ts";
import { textWidth } from "../os/text.ts";
import { harmlessLine } from "../relay/envelope.ts";
import type { State } from "../relay/judge.ts";
import type { AgentListing } from "../relay/roster.ts";
import { shorten, table } from "./table.ts";

export const NO_AGENTS = "No other pane is running an agent.";

/** In the order of the live table, with the SGR codes of their rows. */
const COLOURS: Record<State, string> = { asking: "1;31", ready: "32", busy: "33" };
/** A name is never cut shorter than this to make room for a column that can be left out. */
const NAME_ROOM = 10;

function duration(seconds: number): string {
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m`;
  if (seconds < 86_400) return `${Math.floor(seconds / 3600)}h`;
  return `${Math.floor(seconds / 86_400)}d`;
}

function remarkOn({ opened, orphan }: AgentListing): string {
  if (orphan) return "orphan";
  return opened ? "opened" : "";
}

export function agentTable(all: AgentListing[], explain: boolean): string {
  const rows = all.map((agent) => {
    const { pane, name, directory, state, reason, seconds, nickname, rule } = agent;
    return [
      pane,
      name,
      directory,
      state === "busy" && reason !== "is busy" ? `busy (${reason})` : state,
      duration(seconds),
      nickname ?? "-",
      ...explain ? [rule] : [],
      remarkOn(agent),
    ].map(harmlessLine);
  });
  const remarks = all.some(remarkOn) ? "NOTE" : "";
  return table([["PANE", "AGENT", "DIRECTORY", "STATE", "FOR", "NAME", ...explain ? ["RULE"] : [], remarks], ...rows]);
}

function liveCells(agent: AgentListing, explain: boolean): string[] {
  const { pane, name, nickname, state, seconds, rule, directory } = agent;
  const extras = [pane, ...explain ? [rule] : [], remarkOn(agent), name, basename(directory)];
  return [nickname ?? name, state, duration(seconds), ...extras].map(harmlessLine);
}

/** Leaves out columns from the right, and then cuts the names, until the rows fit. Name, state and time always stay. */
function fit(rows: string[][], width: number): string[] {
  const widths = rows[0].map((_, i) => Math.max(...rows.map((row) => textWidth(row[i]))));
  const roomForName = (columns: number[]): number => columns.reduce((room, i) => room - widths[i] - 2, width);
  const columns = [...widths.keys()].filter((i) => i > 0 && widths[i] > 0);
  while (columns.length > 2 && roomForName(columns) < Math.min(widths[0], NAME_ROOM)) columns.pop();
  const nameWidth = Math.max(3, roomForName(columns));
  const text = table(rows.map((row) => [shorten(row[0], nameWidth), ...columns.map((i) => row[i])]));
  return text.trimEnd().split("\n").map((line) => shorten(line, width));
}

export interface View {
  width: number;
  height: number;
  colour: boolean;
  explain: boolean;
}

/** Those that need the user come first, and within a state those that have been in it longest. */
export function liveLines(all: AgentListing[], { width, height, colour, explain }: View): string[] {
  if (all.length === 0) return [shorten(NO_AGENTS, width)];
  const order = Object.keys(COLOURS);
  const sorted = all.toSorted((a, b) =>
    order.indexOf(a.state) - order.indexOf(b.state) || a.since.localeCompare(b.since)
  );
  const heading = ["NAME", "STATE", "FOR", "PANE", ...explain ? ["RULE"] : [], "", "AGENT", "FOLDER"];
  const codes = ["2", ...sorted.map(({ state }) => COLOURS[state])];
  const lines = fit([heading, ...sorted.map((agent) => liveCells(agent, explain))], width)
    .map((line, i) => colour ? `\x1b[${codes[i]}m${line}\x1b[0m` : line);
  if (lines.length <= height) return lines;
  return [...lines.slice(0, height - 1), shorten(`and ${lines.length - height + 1} more`, width)];
}
