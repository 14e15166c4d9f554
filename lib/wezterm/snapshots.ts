// Starting `wezterm` is most of what a listing costs, and the listing is often the same as the last. WezTerm's socket gives
// the same facts far more cheaply, but in a form that changes between versions. So those bytes are compared, and never read.
import { Refused } from "./errors.ts";
import type { Frame } from "./frames.ts";

/** Undefined if this WezTerm won't say. */
async function fingerprintOf(probe: () => Promise<Frame[]>): Promise<string | undefined> {
  try {
    const [{ packed }] = await probe();
    return packed.toBase64();
  } catch (error) {
    if (error instanceof Refused) return undefined;
    throw error;
  }
}

/** The last listing of each kind, for a process that asks again and again. */
export class Snapshots {
  readonly #last = new Map<string, { fingerprint: string; listing: string }>();

  /** What `list` would give now. It is called only if the answer to `probe` has changed. */
  async take(kind: string, probe: () => Promise<Frame[]>, list: () => Promise<string>): Promise<string> {
    const fingerprint = await fingerprintOf(probe);
    if (fingerprint === undefined) return await list();
    const last = this.#last.get(kind);
    if (last?.fingerprint === fingerprint) return last.listing;
    const listing = await list();
    // If WezTerm changed meanwhile, the listing may be of either moment.
    if (await fingerprintOf(probe) === fingerprint) this.#last.set(kind, { fingerprint, listing });
    return listing;
  }
}
