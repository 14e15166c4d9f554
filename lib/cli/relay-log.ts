import { harmless, harmlessLine } from "../agents/text.ts";
import { table } from "../inbox/table.ts";
import type { Environment } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { err, out } from "../os/own-client.ts";
import { headerOf } from "../relay/envelope.ts";
import { bodyOf, type Message, type Party, readThread, requestIds } from "../relay/log.ts";
import { printJson } from "./arguments.ts";

const PREVIEW = 60;

type Shown = Message & { body: string };

function read(env: Environment, id: string): Shown[] {
  return readThread(env, id).map((message) => ({ ...message, body: bodyOf(message) }));
}

/** One damaged record doesn't hide the rest. */
function readAll(env: Environment): Shown[] {
  return requestIds(env).flatMap((id) => {
    try {
      return read(env, id);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      err(`claude-wez: skipping ${id}: ${error.message}\n`);
      return [];
    }
  }).sort((a, b) => a.time.localeCompare(b.time));
}

function asJson({ id, kind, time, from, to, status, reason, bodyPath, body }: Shown): object {
  const parties = { from: from.name, pane: from.pane ?? null, to: to.name, to_pane: to.pane ?? null };
  const titles = { from_title: from.title, to_title: to.title };
  return { id, kind, time, ...parties, ...titles, status, reason, file: bodyPath, body };
}

function inFull(message: Shown): string {
  const { time, status, reason, body } = message;
  return `${headerOf(message)}\n(${time}, ${status}${reason ? `: ${reason}` : ""})\n${body.replace(/\n$/, "")}\n`;
}

function partyCell({ name, title, pane }: Party): string {
  return harmlessLine(`${title ?? name} ${pane ?? ""}`);
}

function summary({ id, kind, from, to, status, body }: Shown): string[] {
  const preview = harmless(body.trimStart().slice(0, PREVIEW)).replace(/\s+/g, " ");
  return [id, kind, partyCell(from), partyCell(to), status, preview];
}

export function printLog(env: Environment, id: string | undefined, wantsJson: boolean): void {
  const messages = id === undefined ? readAll(env) : read(env, id);
  if (wantsJson) printJson(messages.map(asJson));
  else if (id !== undefined) {
    const text = messages.map(inFull).join("\n");
    out(Deno.stdout.isTerminal() ? harmless(text) : text);
  } else if (messages.length === 0) err("No messages yet.\n");
  else out(table([["ID", "KIND", "FROM", "TO", "STATUS", "TEXT"], ...messages.map(summary)]));
}
