// The three kinds of resource. A pane's URI holds a literal `%`, which a URL parser would decode, so none is used.
import { query } from "../connection/records.ts";
import { Failure } from "../os/failure.ts";
import { capture, DEFAULT_HISTORY, listSessions, PANE } from "./listings.ts";
import type { Resource } from "./sdk.ts";
import { pretty, type Services } from "./tool.ts";
import { report, resultUri } from "./tracking/report.ts";

const SESSIONS = "tmux://sessions";
const LISTED_COMMANDS = 100;

export const TEMPLATES: { uriTemplate: string; name: string; description: string; mimeType: string }[] = [
  { uriTemplate: "tmux://pane/{paneId}", name: "Pane content", description: "A pane's text", mimeType: "text/plain" },
  {
    uriTemplate: resultUri("{commandId}"),
    name: "Command result",
    description: "A command's output and exit code",
    mimeType: "text/plain",
  },
];

export function parseUri(uri: string): { pane?: string; command?: string } {
  const [whole, pane, command] = uri.match(/^tmux:\/\/(?:sessions|pane\/%?(\d+)|command\/([^/]+)\/result)$/) ?? [];
  if (whole === undefined) throw new Failure(`Resource not found: ${uri}`);
  return { pane: pane && `%${pane}`, command };
}

export async function paneResources({ terminal }: Services): Promise<Resource[]> {
  // With no terminal there are no panes. The tools say why.
  const panes = await terminal.connection().then((connection) => query(connection, PANE, "list-panes", "-a")).catch(
    () => [],
  );
  return [...new Map(panes.map((pane) => [pane.id, pane])).values()].map(({ id, windowId, title }) => ({
    uri: `tmux://pane/${id}`,
    name: `Pane ${id}: ${title}`,
    description: `The text of pane ${id}, in window ${windowId}`,
    mimeType: "text/plain",
  }));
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
  return [sessions, ...await paneResources(services), ...commands];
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
  const connection = await terminal.connection();
  if (pane === undefined) return { text: pretty(await listSessions(connection)), mimeType: "application/json" };
  // A client that fills in the template encodes the sign, so `%253` is pane 253 if there is one, and else pane 3.
  const text = await capture(connection, pane, DEFAULT_HISTORY, false).catch((error) => {
    if (!/^%25\d/.test(pane)) throw error;
    return capture(connection, `%${pane.slice(3)}`, DEFAULT_HISTORY, false).catch(() => Promise.reject(error));
  });
  return { text: text || "No content captured", mimeType: "text/plain" };
}
