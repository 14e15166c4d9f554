// The three kinds of resource. A pane's URI holds a literal `%`, which a URL parser would decode, so none is used.
import type { Connection } from "../connection/connection.ts";
import { listPanes } from "../connection/panes.ts";
import { Failure } from "../os/failure.ts";
import { capture, DEFAULT_HISTORY, listSessions } from "./listings.ts";
import type { Resource } from "./sdk.ts";
import { pretty, type Services } from "./tool.ts";
import { report, resultUri } from "./tracking/tracker.ts";

const SESSIONS = "tmux://sessions";
const LISTED_COMMANDS = 100;

export const TEMPLATES: { uriTemplate: string; name: string; description: string; mimeType: string }[] = [
  {
    uriTemplate: "tmux://pane/{paneId}",
    name: "Pane content",
    description: "A pane's text. Give its id unescaped (%3), or only its number (3).",
    mimeType: "text/plain",
  },
  {
    uriTemplate: resultUri("{commandId}"),
    name: "Command result",
    description: "A command's output and exit code",
    mimeType: "text/plain",
  },
];

/** `tmux://pane/%253` is pane 253 whether or not there is one. It is never an escaped `%3`. */
export function parseUri(uri: string): { pane?: string; command?: string } {
  const [whole, pane, command] = uri.match(/^tmux:\/\/(?:sessions|pane\/%?(\d+)|command\/([^/]+)\/result)$/) ?? [];
  if (whole === undefined) throw new Failure(`Resource not found: ${uri}`);
  return { pane: pane && `%${pane}`, command };
}

async function paneResources(connection: Connection): Promise<Resource[]> {
  return (await listPanes(connection)).map(({ id, window, title }) => ({
    uri: `tmux://pane/${id}`,
    name: `Pane ${id}: ${title}`,
    description: `The text of pane ${id}, in window ${window}`,
    mimeType: "text/plain",
  }));
}

/** With no terminal there are no panes. The tools say why. */
async function currentPanes({ terminal }: Services): Promise<Resource[]> {
  try {
    const connection = await terminal.current();
    const panes = await paneResources(connection);
    terminal.noteResourcesListed(connection);
    return panes;
  } catch {
    return [];
  }
}

export async function readPane(connection: Connection, pane: string): Promise<string> {
  return await capture(connection, pane, DEFAULT_HISTORY, false) || "No content captured";
}

export async function listResources(services: Services): Promise<Resource[]> {
  const commands = services.tracker.all().slice(-LISTED_COMMANDS).map(({ id, pane, text }) => ({
    uri: resultUri(id),
    name: `Command: ${text.slice(0, 60).toWellFormed()}`,
    description: `The result of a command in pane ${pane}`,
    mimeType: "text/plain",
  }));
  const sessions = {
    uri: SESSIONS,
    name: "Sessions",
    description: "The terminal's sessions",
    mimeType: "application/json",
  };
  return [sessions, ...await currentPanes(services), ...commands];
}

export async function readResource(
  { terminal, tracker }: Services,
  uri: string,
): Promise<{ text: string; mimeType: string }> {
  const { pane, command: id } = parseUri(uri);
  if (id !== undefined) {
    const command = tracker.find(id);
    return { text: command ? (await report(command)).text : `Command not found: ${id}`, mimeType: "text/plain" };
  }
  if (pane !== undefined) {
    return { text: await readPane(await terminal.forResource(pane), pane), mimeType: "text/plain" };
  }
  const connection = await terminal.current();
  const sessions = await listSessions(connection);
  terminal.noteResourcesListed(connection);
  return { text: pretty(sessions), mimeType: "application/json" };
}
