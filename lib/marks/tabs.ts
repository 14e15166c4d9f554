// Puts the marks on the tabs, and takes them off.
import type { Consumer, Scene } from "../agents/consumer.ts";
import { type AgentRecord, mostUrgentFirst, type Status } from "../agents/record.ts";
import { shown } from "../agents/text.ts";
import type { Instance } from "../mux/instance.ts";
import { stat } from "../os/paths.ts";
import { lock } from "../store/lock.ts";
import type { WezTerm } from "../wezterm/cli.ts";
import { Refused } from "../wezterm/errors.ts";
import type { WezPane, WezTabId } from "../wezterm/listing.ts";
import { type MarkKind, spellMark, splitMark } from "../wezterm/tab-mark.ts";
import { isStockTitle, withoutSpinner } from "./panes.ts";

const MAX_NAMES = 2;

function namesOf(records: AgentRecord[]): string {
  const names = records.slice(0, MAX_NAMES).map(({ asker, title }) => asker ?? title).join(", ");
  return records.length > MAX_NAMES ? `${names} +${records.length - MAX_NAMES}` : names;
}

/** What WezTerm shows on a tab that has no title, less the spinner that an agent puts in front. */
function paneTitleOf(tab: WezPane[], { agents, rows }: Scene): string {
  const active = tab.find((row) => row.is_active) ?? tab[0];
  const record = agents.find(({ pane }) => rows.get(pane) === active);
  const title = shown(withoutSpinner(active.title));
  return isStockTitle(active.title, record) || title === record?.title ? "" : title;
}

function markedTitle(tab: WezPane[], scene: Scene): string {
  const { title } = splitMark(tab[0].tab_title);
  const { marks } = scene.config;
  const isOn = (status: Status): status is MarkKind =>
    marks.enabled && status !== "idle" && (marks[status] ?? marks.finished);
  const here = mostUrgentFirst(
    scene.agents.filter(({ pane, isMuted }) => !isMuted && tab.includes(scene.rows.get(pane)!)),
  );
  const kind = here.map(({ status }) => status).find(isOn);
  if (!kind) return title;
  const marked = here.filter(({ status }) => status === kind);
  const names = namesOf(marked);
  if (title !== "") return spellMark(kind, kind === "working" ? "" : `${names} ·`) + title;
  // The mark would hide the pane's title, so it takes that in.
  const paneTitle = paneTitleOf(tab, scene);
  if (paneTitle === "" || paneTitle === names) return spellMark(kind, names);
  const saysNothing = kind === "working" && names === marked[0].kind;
  return spellMark(kind, saysNothing ? paneTitle : `${names} · ${paneTitle}`);
}

function titlesOf(rows: WezPane[]): Map<WezTabId, string> {
  return new Map(rows.map((row) => [row.tab_id, row.tab_title]));
}

export class TabMarks implements Consumer {
  /** The tabs' titles at the last look. */
  #titles = new Map<WezTabId, string>();

  constructor(readonly instance: Instance, readonly wezterm: WezTerm) {}

  async update(scene: Scene): Promise<void> {
    const rows = [...scene.rows.values()];
    const former = this.#titles;
    this.#titles = titlesOf(rows);
    const wanted = new Map<WezTabId, string>();
    for (const [id, tab] of Map.groupBy(rows, (row) => row.tab_id)) {
      const title = markedTitle(tab, scene);
      if (title !== tab[0].tab_title) wanted.set(id, title);
    }
    // The server's last scene may have been listed before its last marks were set.
    const hasMarks = [...former.values()].some((title) => splitMark(title).mark !== "");
    if (wanted.size === 0 && (scene.config.marks.enabled || !hasMarks)) return;
    await this.#retitle((id, present) => {
      if (!scene.config.marks.enabled) return splitMark(present).title;
      // A tab that has just been renamed waits for the next look. A GUI sends each title back to its mux server, so two
      // changes close together could chase each other for ever.
      const isSettled = present === this.#titles.get(id) && present === (former.get(id) ?? present);
      return isSettled ? wanted.get(id) ?? present : present;
    });
  }

  /** The titles are read just before they are set, and under the lock, so that no `rename-window` is undone. */
  async #retitle(titleFor: (tab: WezTabId, present: string) => string): Promise<void> {
    const { path } = this.instance;
    using _turn = stat(path) && await lock(`${path}/lock`);
    for (const [id, present] of titlesOf(await this.wezterm.list())) {
      const title = titleFor(id, present);
      if (title === present) continue;
      try {
        await this.wezterm.setTabTitle(id, title);
        this.#titles.set(id, title);
      } catch (error) {
        // WezTerm refuses if the tab has just closed.
        if (!(error instanceof Refused)) throw error;
      }
    }
  }
}
