// The state file, and the ledger of ids that outlives its damage. Running programs hold our ids, in TMUX_PANE and
// elsewhere, so even a rebuilt state must never give one to another pane.
import type { Environment } from "../os/client.ts";
import { attempt } from "../os/failure.ts";
import { readText } from "../os/paths.ts";
import { Damaged, Document, type Spelling } from "../store/document.ts";
import type { Instance } from "./instance.ts";
import { emptyState, isValidState, type State, STATE_VERSION } from "./model/state.ts";
import { Secrets } from "./secrets.ts";

export type Sigil = "$" | "@" | "%";

/** A line for each id: its sigil, WezTerm's id and ours. */
function entries({ sessions }: State): string[] {
  return sessions.flatMap((session) => [
    `$ ${session.wez} ${session.id}`,
    ...session.windows.flatMap((window) => [
      `@ ${window.tab} ${window.id}`,
      ...window.panes.map((pane) => `% ${pane.wez} ${pane.id}`),
    ]),
  ]);
}

export function stateDocument(instancePath: string, spelling?: Spelling): Document<State> {
  return new Document(`${instancePath}/state.json`, STATE_VERSION, isValidState, spelling);
}

export class Storage {
  state: State;
  readonly secrets: Secrets;
  /** There was no usable state. */
  readonly isNew: boolean;
  /** Something has been saved. */
  hasChanged = false;
  readonly #document: Document<State>;
  readonly #ledger: string;
  readonly #former = new Map<string, number>();
  #recorded: Set<string>;

  constructor(instance: Instance, env: Environment) {
    this.secrets = new Secrets(instance.path, env);
    this.#document = stateDocument(instance.path, this.secrets);
    this.#ledger = `${instance.path}/ids`;
    let stored: State | undefined;
    let damaged: string | undefined;
    try {
      stored = this.#document.read();
    } catch (error) {
      if (!(error instanceof Damaged)) throw error;
      const aside = damaged = `${this.#document.path}.damaged`;
      attempt(() => Deno.renameSync(this.#document.path, aside));
    }
    this.isNew = !stored;
    this.state = stored ?? this.#fromLedger();
    if (damaged) this.state.damaged = damaged;
    this.#recorded = new Set(entries(this.state));
  }

  #fromLedger(): State {
    const state = emptyState();
    const latest = new Map<string, string>();
    for (const [, sigil, wez, id] of (readText(this.#ledger) ?? "").matchAll(/^([$@%]) (\w+) (\d+)$/gm)) {
      const counter = sigil === "$" ? "session" : sigil === "@" ? "window" : "pane";
      state.next[counter] = Math.max(state.next[counter], Number(id) + 1);
      this.#former.delete(latest.get(sigil + id)!);
      latest.set(sigil + id, sigil + wez);
      this.#former.set(sigil + wez, Number(id));
    }
    return state;
  }

  /** The id that something of WezTerm's had in a state that was lost. */
  formerId(sigil: Sigil, wez: number): number | undefined {
    return this.#former.get(sigil + wez);
  }

  /** Drops every change since the last save. */
  revert(): void {
    this.state = this.#document.read() ?? this.#fromLedger();
  }

  save(): void {
    if (!this.#document.write(this.state)) return;
    this.hasChanged = true;
    const all = entries(this.state);
    const added = all.filter((line) => !this.#recorded.has(line)).join("\n");
    if (added) attempt(() => Deno.writeTextFileSync(this.#ledger, `${added}\n`, { append: true, mode: 0o600 }));
    this.#recorded = new Set(all);
  }
}
