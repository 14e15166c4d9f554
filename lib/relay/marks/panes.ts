// User variables and desktop notifications. Both are escape sequences, written to the agent's own tty.
import type { Instance } from "../../mux/instance.ts";
import { encode } from "../../os/bytes.ts";
import { Descriptor } from "../../os/descriptor.ts";
import { attempt } from "../../os/failure.ts";
import { readText } from "../../os/paths.ts";
import { writeAtomically } from "../../store/files.ts";
import type { WezPane } from "../../wezterm/listing.ts";
import type { MarkSettings } from "./settings.ts";
import type { Mark } from "./attention.ts";

/** How long the rest of a sequence that a tty took only some of may wait for room. */
const REST_TIMEOUT = 200;

/** This file is there for as long as anything may be showing. It lists the panes that have user variables. */
export function recordPath({ path }: Instance): string {
  return `${path}/marks`;
}

/** With no mark, the variables are emptied, since WezTerm can't remove one. */
function variablesOf(mark?: Mark): string {
  return (["name", "kind", "state"] as const)
    .map((field) => `\x1b]1337;SetUserVar=claude_wez_${field}=${encode(mark?.[field] ?? "").toBase64()}\x1b\\`)
    .join("");
}

/** The name goes in the heading, since a desktop may read markup in the body. A semicolon would end the heading. */
function notificationOf({ name, state }: Mark): string {
  const [what, body] = state === "asking"
    ? ["needs you", "It is asking you something."]
    : ["has finished", "It is ready for more."];
  return `\x1b]777;notify;${name.replaceAll(";", "\uff1b")} ${what};${body}\x1b\\`;
}

/** False if the tty takes nothing now, as when Ctrl-S has stopped it. That is never waited for. */
async function tryToWrite({ tty_name }: WezPane, text: string): Promise<boolean> {
  using tty = tty_name === null ? undefined : Descriptor.open(tty_name, "write");
  // A pane that has no tty here will never take it.
  if (!tty) return true;
  const bytes = encode(text);
  const count = tty.writeSome(bytes);
  return count > 0 && await tty.write(bytes.subarray(count), REST_TIMEOUT);
}

export class PaneMarks {
  readonly #path: string;
  /** The variables last written to each pane that has any, by WezTerm's id. Those of an earlier server are unknown. */
  readonly #written: Map<number, string | undefined>;
  #recorded?: string;

  constructor(instance: Instance) {
    this.#path = recordPath(instance);
    const left = readText(this.#path)?.match(/\d+/g) ?? [];
    this.#written = new Map(left.map((id) => [Number(id), undefined]));
  }

  get isClear(): boolean {
    return this.#written.size === 0;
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
      if (variables === this.#written.get(row.pane_id) || !await tryToWrite(row, variables)) continue;
      if (mark) this.#written.set(row.pane_id, variables);
      else this.#written.delete(row.pane_id);
    }
    for (const mark of marks.filter(({ news }) => news.isDue)) {
      if (!settings.notifications || await tryToWrite(mark.row, notificationOf(mark))) mark.news.isDue = false;
    }
  }

  /** It is written before anything is shown, so that a server that is killed leaves the next one word of it. */
  #record(): void {
    const text = [...this.#written.keys()].join(" ");
    if (text !== this.#recorded) attempt(() => writeAtomically(this.#path, text));
    this.#recorded = text;
  }
}
