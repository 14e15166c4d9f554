// The state file, and the ledger of ids that outlives its damage. Running programs hold our ids, in TMUX_PANE and
// elsewhere, so even a rebuilt state must never give one to another pane.
import { decode } from "../os/bytes.ts";
import type { Environment } from "../os/client.ts";
import { attempt } from "../os/failure.ts";
import { isLink, namesIn, readText, remove, stat } from "../os/paths.ts";
import { Damaged, Document } from "../store/document.ts";
import { privateFolder, writeAtomically } from "../store/files.ts";
import { type Instance, makePrivateFolder, privatePath } from "./instance.ts";
import { markersOf } from "./markers.ts";
import { emptyState, isValidState, type State, STATE_VERSION } from "./model/state.ts";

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

function documentIn(folder: string): Document<State> {
  return new Document(`${folder}/state.json`, STATE_VERSION, isValidState);
}

/** The state of the instance at a path. */
export function stateDocument(path: string): Document<State> {
  return documentIn(privatePath({ path }));
}

/** Earlier releases kept the state and the buffers in the instance's own folder, or left links there. */
function moveToPrivateFolder(instance: Instance): void {
  const state = documentIn(instance.path).path;
  if (!stat(state) || isLink(state)) return;
  const buffers = `${instance.path}/buffers`;
  const folder = privateFolder(`${privatePath(instance)}/buffers`);
  for (const name of namesIn(buffers)) writeAtomically(`${folder}/${name}`, Deno.readFileSync(`${buffers}/${name}`));
  writeAtomically(stateDocument(instance.path).path, Deno.readFileSync(state));
  remove(state);
  remove(buffers);
}

/** Puts back the values that release 87237a7 cut out of the state and the buffers. */
function revealMarkers(instance: Instance, env: Environment): void {
  const markers = markersOf(instance.path, env);
  if (!markers) return;
  const document = stateDocument(instance.path);
  const state = readUnlessDamaged(document);
  for (const buffer of state?.buffers.filter(({ hasSecrets }) => hasSecrets) ?? []) {
    const path = `${privatePath(instance)}/buffers/${buffer.file}`;
    const bytes = attempt(() => Deno.readFileSync(path));
    if (bytes) writeAtomically(path, markers.reveal(decode(bytes)));
    delete buffer.hasSecrets;
  }
  const reveal = (_key: string, value: unknown): unknown => typeof value === "string" ? markers.reveal(value) : value;
  if (state) writeAtomically(document.path, JSON.stringify(state, reveal));
  markers.free();
}

/** A damaged file is passed to `setAside`. */
function readUnlessDamaged(document: Document<State>, setAside?: (path: string) => void): State | undefined {
  try {
    return document.read();
  } catch (error) {
    if (!(error instanceof Damaged)) throw error;
    return void setAside?.(document.path);
  }
}

export class Storage {
  state: State;
  /** There was no usable state. */
  readonly isNew: boolean;
  /** Something has been saved. */
  hasChanged = false;
  readonly #document: Document<State>;
  readonly #ledger: string;
  readonly #former = new Map<string, number>();
  #recorded: Set<string>;

  constructor(instance: Instance, env: Environment) {
    this.#document = stateDocument(instance.path);
    if (!stat(this.#document.path)) makePrivateFolder(instance, env);
    moveToPrivateFolder(instance);
    revealMarkers(instance, env);
    this.#ledger = `${instance.path}/ids`;
    let damaged: string | undefined;
    const stored = readUnlessDamaged(this.#document, (path) => {
      damaged = `${path}.damaged`;
      attempt(() => Deno.renameSync(path, damaged!));
    });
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
