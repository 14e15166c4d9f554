// User variables, desktop notifications and a pane's title. All are escape sequences, written to the agent's own tty.
import type { Consumer, Scene } from "../agents/consumer.ts";
import { type AgentRecord, discreet, saidLine, sentenceOf, wantsLine } from "../agents/record.ts";
import { firstWords, shown } from "../agents/text.ts";
import type { WezPane } from "../wezterm/listing.ts";
import { notification, setVariable, tryToWrite } from "../wezterm/sequences.ts";
import { nextAfter } from "./jump.ts";

/** About how many characters of a notification's heading macOS shows. */
const HEADING_ROOM = 40;

/** `claude_wez_state` has no value for a failure, which to it is a finished turn like any other. */
function stateOf({ status, isSeen }: AgentRecord): string {
  if (status !== "failed") return status;
  return isSeen ? "idle" : "finished";
}

/** The state comes last, so that Lua that waits for it finds the others set. With no agent, all are empty. */
function variablesOf(record: AgentRecord | undefined, all: AgentRecord[]): Record<string, string> {
  return {
    name: record ? shown(record.nickname ?? record.kind) : "",
    kind: record?.kind ?? "",
    pane: record?.pane ?? "",
    title: record?.title ?? "",
    asker: record?.asker ?? "",
    wants: (record && wantsLine(record)) ?? "",
    said: (record && saidLine(record)) ?? "",
    muted: record?.isMuted ? "yes" : "",
    since: String(record?.since ?? ""),
    next: (record && nextAfter(all, record.pane)?.pane) ?? "",
    status: record?.status ?? "",
    state: record ? stateOf(record) : "",
  };
}

/** WezTerm tells Lua of each variable that is written, even if its value is the same. */
function changesIn(variables: Record<string, string>, former: Record<string, string> | undefined): string {
  return Object.entries(variables).filter(([name, value]) => value !== former?.[name])
    .map(([name, value]) => setVariable(name, value)).join("");
}

/** What an agent wants goes in the heading if a desktop has room for it there, and otherwise in the body. */
export function noticeOf(event: AgentRecord, withWords: boolean): { heading: string; body: string } {
  const { title, project, label, status, wants, said } = discreet(event, withWords);
  const isLong = wants !== undefined && sentenceOf({ ...event, wants }).length > HEADING_ROOM;
  const place = project === undefined || title.startsWith(project) ? "" : ` (${shown(project)})`;
  const heading = sentenceOf({
    ...event,
    title: title + place,
    asker: event.asker && event.asker + place,
    wants: isLong ? undefined : wants,
  });
  const words = isLong ? wants.replace(/^to /, "It wants to ") : status === "finished" ? said : undefined;
  const body = firstWords(words ?? `${label} is waiting for you.`);
  // A desktop may read markup in the body.
  return { heading, body: body.replaceAll("<", "\uff1c").replaceAll("&", "\uff06") };
}

/**
 * The sequence that announces an event. WezTerm doesn't say when another application is in front, so an event that seems
 * to be in sight goes to the Lua module, which knows.
 */
function announcementOf(event: AgentRecord, { config: { marks }, kinds, rows, focused }: Scene): string {
  const tellsItself = kinds.find(({ name }) => name === event.kind)?.entry.notifies && event.status !== "failed";
  if (!marks.notifications || tellsItself) return "";
  const { heading, body } = noticeOf(event, marks.notify_wants);
  // A pane beside the user's is easily overlooked, which matters only if it can't go on.
  const isNoticed = event.status === "finished" ? event.isSeen : focused.includes(rows.get(event.pane)!);
  if (isNoticed) {
    return marks.user_variables ? setVariable("news", [crypto.randomUUID(), heading, body].join("\n")) : "";
  }
  return notification(heading, body);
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
function retitling(record: AgentRecord, { title }: WezPane): string {
  if (!isStockTitle(title, record) || isStockTitle(record.title, record)) return "";
  const spinner = title.slice(0, -withoutSpinner(title).length);
  return ["", "✳ "].includes(spinner) ? `\x1b]2;${spinner}${record.title}\x1b\\` : "";
}

/** What a pane doesn't take now, as when Ctrl-S has stopped it, is tried again at the next update. */
export class PaneMarks implements Consumer {
  /** The variables last written to each pane that has any. Those of an earlier server are unknown. */
  readonly #written: Map<string, Record<string, string> | undefined>;
  #unannounced: AgentRecord[] = [];
  #guis = "";

  /** `former` are the panes in which an earlier server saw agents. */
  constructor(former: string[]) {
    this.#written = new Map(former.map((pane) => [pane, undefined]));
  }

  async update(scene: Scene): Promise<void> {
    const { rows, config: { marks } } = scene;
    const agents = marks.enabled ? scene.agents.filter(({ pane }) => pane !== "") : [];
    await this.#setVariables(scene, marks.user_variables ? agents : []);
    for (const record of agents) await tryToWrite(record.tty, retitling(record, rows.get(record.pane)!));

    // A late announcement is dropped once it is no longer true.
    const late = this.#unannounced.filter(({ id, since }) =>
      scene.agents.some((agent) => agent.id === id && agent.since === since)
    );
    this.#unannounced = [];
    // A session in the background has no tty, so its news goes by some pane that the user is not in.
    const spare = [...rows.values()].find((row) => !scene.focused.includes(row)) ?? scene.focused[0];
    for (const event of marks.enabled ? [...late, ...scene.events.filter(({ isQuiet }) => !isQuiet)] : []) {
      const isWritten = await tryToWrite(event.tty || spare?.tty_name, announcementOf(event, scene));
      if (!isWritten) this.#unannounced.push(event);
    }
  }

  async #setVariables({ rows, guis }: Scene, agents: AgentRecord[]): Promise<void> {
    // A mux server doesn't give a GUI that attaches the user variables that its panes already have.
    const attached = guis.map(({ hostname, pid }) => `${hostname} ${pid}`).join();
    const isNewGui = attached !== "" && attached !== this.#guis;
    this.#guis = attached;
    for (const pane of new Set([...this.#written.keys(), ...agents.map((record) => record.pane)])) {
      const record = agents.find((each) => each.pane === pane);
      const variables = variablesOf(record, agents);
      const former = isNewGui ? undefined : this.#written.get(pane);
      const isWritten = await tryToWrite(rows.get(pane)?.tty_name ?? null, changesIn(variables, former));
      if (isWritten && !record) this.#written.delete(pane);
      else this.#written.set(pane, isWritten ? variables : former);
    }
  }
}
