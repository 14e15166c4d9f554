// What the user has typed for a program that is not reading. It waits in the private folder, a file for each piece, so it
// outlives the terminal that it was typed in, and the server.
import { attempt } from "../../os/failure.ts";
import { namesIn, remove, stat } from "../../os/paths.ts";
import { privateFolder, writeAtomically } from "../../store/files.ts";
import { type Instance, privatePath } from "../instance.ts";

/** The bytes of `cursor` input are letters: each is the one that ends a cursor key's sequence. */
export interface Input {
  kind: "type" | "paste" | "cursor";
  bytes: Uint8Array;
}

const PIECE = /^(\d{16})\.(type|paste|cursor)$/;

function rootOf(instance: Instance): string {
  return `${privatePath(instance)}/input`;
}

/** The ids of the panes that may have input waiting. */
export function panesWithHeldInput(instance: Instance): number[] {
  return namesIn(rootOf(instance)).map(Number);
}

export class HeldInput {
  readonly #folder: string;

  constructor(instance: Instance, pane: number | string) {
    this.#folder = `${rootOf(instance)}/${pane}`;
  }

  /** Oldest first. */
  #names(): string[] {
    return namesIn(this.#folder).filter((name) => PIECE.test(name)).sort();
  }

  get isEmpty(): boolean {
    return this.#names().length === 0;
  }

  add(inputs: Input[]): void {
    // The time keeps a new piece behind one that is being sent, which has no file meanwhile.
    let serial = Math.max(1000 * Date.now(), parseInt(this.#names().at(-1) ?? "0"));
    for (const { kind, bytes } of inputs) writeAtomically(`${privateFolder(this.#folder)}/${++serial}.${kind}`, bytes);
  }

  /**
   * Gives each piece to `send`, which says how many of its bytes were delivered, until one is not delivered whole. Says
   * whether all were. The caller has the pane's turn.
   */
  async drain(send: (input: Input) => Promise<number>): Promise<boolean> {
    for (const name of this.#names()) {
      const path = `${this.#folder}/${name}`;
      const bytes = attempt(() => Deno.readFileSync(path)) ?? new Uint8Array();
      // If the server is killed now, the next one must not type this again.
      remove(path);
      const delivered = await send({ kind: name.match(PIECE)![2] as Input["kind"], bytes });
      if (delivered === bytes.length) continue;
      writeAtomically(path, bytes.subarray(delivered));
      return false;
    }
    // This fails if a piece has been added meanwhile.
    if (stat(this.#folder)) attempt(() => Deno.removeSync(this.#folder));
    return true;
  }

  discard(): void {
    if (stat(this.#folder)) remove(this.#folder);
  }
}
