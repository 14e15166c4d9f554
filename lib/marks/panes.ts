// User variables, desktop notifications and a pane's title. All are escape sequences, written to the agent's own tty.
import type { Instance } from "../mux/instance.ts";
import { attempt } from "../os/failure.ts";
import { readText } from "../os/paths.ts";
import { writeAtomically } from "../store/files.ts";
import type { WezPane } from "../wezterm/listing.ts";
import { setVariable, tryToWrite } from "../wezterm/sequences.ts";
import { type AgentRecord, sentenceOf, wantsLine } from "../agents/record.ts";
import { shown } from "../agents/titles.ts";
import type { MarkSettings } from "../relay/marks/settings.ts";
import type { Mark } from "../agents/status.ts";

/** About how many characters of a notification's heading macOS shows. */
const HEADING_ROOM = 40;

/** This file is there for as long as anything may be showing. It lists the panes that have user variables. */
export function recordPath({ path }: Instance): string {
  return `${path}/marks`;
}

/** `claude_wez_state` has no value for a failure, which to it is a finished turn like any other. */
function stateOf({ record: { status }, isSeen }: Mark): string {
  if (status !== "failed") return status;
  return isSeen ? "idle" : "finished";
}

/** The state comes last, so that Lua that waits for it finds the others set. With no mark, all are empty. */
function variablesOf(mark?: Mark): Record<string, string> {
  const record = mark?.record;
  return {
    name: record ? shown(record.nickname ?? record.kind) : "",
    kind: record?.kind ?? "",
    pane: record?.pane ?? "",
    title: record?.title ?? "",
    asker: record?.asker ?? "",
    wants: (record && wantsLine(record)) ?? "",
    since: String(record?.since ?? ""),
    status: record?.status ?? "",
    state: mark ? stateOf(mark) : "",
  };
}

/** WezTerm tells Lua of each variable that is written, even if its value is the same. */
function changesIn(variables: Record<string, string>, former: Record<string, string> | undefined): string {
  return Object.entries(variables).filter(([name, value]) => value !== former?.[name])
    .map(([name, value]) => setVariable(name, value)).join("");
}

/**
 * The agent's words go in the heading. A desktop may cut that short, so long ones are in the body too, where it may read
 * markup.
 */
function noticeOf(record: AgentRecord): { heading: string; body: string } {
  const heading = sentenceOf(record);
  const isCut = record.wants !== undefined && heading.length > HEADING_ROOM;
  const plain = record.wants?.replaceAll("<", "\uff1c").replaceAll("&", "\uff06");
  return { heading, body: isCut ? plain! : `${shown(record.agent.label)} is waiting for you.` };
}

/** The sequence that passes an agent's news on. It is empty if the settings want none. */
function announcementOf({ record, news: { due } }: Mark, settings: MarkSettings): string {
  if (!due || !settings.notifications) return "";
  const wants = settings.notifyWants ? record.wants : undefined;
  const { heading, body } = noticeOf({ ...record, status: due.event, wants });
  // A semicolon would end either part.
  if (due.announcer === "server") {
    return `\x1b]777;notify;${[heading, body].map((text) => text.replaceAll(";", "\uff1b")).join(";")}\x1b\\`;
  }
  return settings.userVariables ? setVariable("news", [crypto.randomUUID(), heading, body].join("\n")) : "";
}

export function withoutSpinner(title: string): string {
  return title.replace(/^[^\p{L}\p{N}]* /u, "");
}

/** Whether a pane's title is only the name of our runtime, or a teammate's type, which all of its team may share. */
export function isStockTitle(title: string, record: AgentRecord | undefined): boolean {
  const words = withoutSpinner(title);
  return /^deno-[\d.]+$/.test(words) ||
    (record?.teammate !== undefined && words === (record.teammate.type ?? "general-purpose"));
}

/** The sequence that gives an agent's pane its title in place of a stock one. A spinner would only write over it. */
function retitling({ record, row }: Mark): string {
  const spinner = row.title.slice(0, -withoutSpinner(row.title).length);
  if (!isStockTitle(row.title, record) || isStockTitle(record.title, record) || !["", "✳ "].includes(spinner)) {
    return "";
  }
  return `\x1b]2;${spinner}${record.title}\x1b\\`;
}

export class PaneMarks {
  readonly #path: string;
  /** The variables last written to each pane that has any, by WezTerm's id. Those of an earlier server are unknown. */
  readonly #written: Map<number, Record<string, string> | undefined>;
  #recorded?: string;

  constructor(instance: Instance) {
    this.#path = recordPath(instance);
    const left = readText(this.#path)?.match(/\d+/g) ?? [];
    this.#written = new Map(left.map((id) => [Number(id), undefined]));
  }

  get isClear(): boolean {
    return this.#written.size === 0;
  }

  /** Has every variable written again, for a GUI that wasn't there the first time. */
  repeat(): void {
    for (const id of this.#written.keys()) this.#written.set(id, undefined);
  }

  /** What a pane doesn't take now is tried again at the next call. */
  async show(rows: WezPane[], marks: Mark[], settings: MarkSettings): Promise<void> {
    const published = settings.userVariables ? marks : [];
    for (const id of this.#written.keys()) {
      if (!rows.some((row) => row.pane_id === id)) this.#written.delete(id);
    }
    for (const { row } of published) this.#written.set(row.pane_id, this.#written.get(row.pane_id));
    this.#record();

    for (const row of rows.filter(({ pane_id }) => this.#written.has(pane_id))) {
      const mark = published.find((each) => each.row.pane_id === row.pane_id);
      const variables = variablesOf(mark);
      if (!await tryToWrite(row.tty_name, changesIn(variables, this.#written.get(row.pane_id)))) continue;
      if (mark) this.#written.set(row.pane_id, variables);
      else this.#written.delete(row.pane_id);
    }
    for (const mark of marks) {
      if (await tryToWrite(mark.row.tty_name, announcementOf(mark, settings) + retitling(mark))) {
        mark.news.due = undefined;
      }
    }
  }

  /** It is written before anything is shown, so that a server that is killed leaves the next one word of it. */
  #record(): void {
    const text = [...this.#written.keys()].join(" ");
    if (text !== this.#recorded) attempt(() => writeAtomically(this.#path, text));
    this.#recorded = text;
  }
}
