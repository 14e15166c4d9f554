// The state file, and the ledger of ids that outlives its damage. Running programs hold our ids, in TMUX_PANE and
// elsewhere, so even a rebuilt state must never give one to another pane.
import { decode } from "../os/bytes.ts";
import type { Environment } from "../os/client.ts";
import { attempt } from "../os/failure.ts";
import { namesIn, readText, remove, stat } from "../os/paths.ts";
import { Damaged, Document } from "../store/document.ts";
import { linkAtomically, privateFolder, writeAtomically } from "../store/files.ts";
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

/** The state, by its name in the instance's folder or in the private one. */
export function stateDocument(folder: string): Document<State> {
  return new Document(`${folder}/state.json`, STATE_VERSION, isValidState);
}

function isLink(path: string): boolean {
  return attempt(() => Deno.lstatSync(path).isSymlink) === true;
}

/**
 * Moves the state and the buffers to the private folder, and leaves links to them. A program of release 87237a7 that is
 * still running reads through those, and writes a plain state.json again, which is then moved again.
 */
function moveToPrivateFolder(instance: Instance, env: Environment): void {
  const [from, to] = [stateDocument(instance.path), stateDocument(privatePath(instance))];
  const markers = markersOf(instance.path, env);
  if (isLink(from.path) && stat(to.path) && !markers) return;
  makePrivateFolder(instance, env);
  const state = readUnlessDamaged(from);

  const buffers = `${instance.path}/buffers`;
  for (const buffer of state?.buffers.filter(({ hasSecrets }) => markers && hasSecrets) ?? []) {
    const bytes = attempt(() => Deno.readFileSync(`${buffers}/${buffer.file}`));
    if (bytes) writeAtomically(`${buffers}/${buffer.file}`, markers!.reveal(decode(bytes)));
    delete buffer.hasSecrets;
  }
  if (!isLink(buffers)) {
    const folder = privateFolder(`${privatePath(instance)}/buffers`);
    for (const name of namesIn(buffers)) writeAtomically(`${folder}/${name}`, Deno.readFileSync(`${buffers}/${name}`));
    remove(buffers);
    linkAtomically(buffers, "private/buffers");
  }

  const reveal = (_key: string, value: unknown): unknown =>
    markers && typeof value === "string" ? markers.reveal(value) : value;
  const text = state ? JSON.stringify(state, reveal) : readText(from.path);
  if (text === undefined) remove(to.path);
  else writeAtomically(to.path, text);
  linkAtomically(from.path, "private/state.json");
  markers?.free();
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
    moveToPrivateFolder(instance, env);
    this.#document = stateDocument(privatePath(instance));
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
