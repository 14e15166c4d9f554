// Starting `wezterm` is most of what a listing costs. A process that lists again and again asks WezTerm's socket instead.
// The answers there have a form that can change between versions, so `wezterm cli` stays the judge of what they mean.
import { Refused } from "./errors.ts";
import type { Frame } from "./frames.ts";
import type { WezClient, WezPane } from "./listing.ts";

/** The two sources of one listing. */
export interface ListingSources<Row> {
  /** The path of `wezterm`. Callers can have different versions of it. */
  program: string | undefined;
  bySocket(): Promise<Frame[]>;
  byProgram(): Promise<Row[]>;
}

/** Undefined if this WezTerm won't say. */
async function answerOf({ bySocket }: ListingSources<unknown>): Promise<Frame | undefined> {
  try {
    return (await bySocket())[0];
  } catch (error) {
    if (error instanceof Refused) return undefined;
    throw error;
  }
}

/** Whether a value has all that another has. `wezterm cli` gives some fields that we have no use for. */
function covers(whole: unknown, part: unknown): boolean {
  if (typeof part !== "object" || part === null) return whole === part;
  return Object.entries(part).every(([key, value]) => covers(Object(whole)[key], value));
}

export class Shortcuts {
  /** The programs whose listing of panes has once been the same as the socket's. */
  readonly #agreeing = new Set<string | undefined>();
  #clients?: { fingerprint: string; rows: WezClient[] };

  /** `readPanes` is passed in because it loads a decompressor, which would slow the start of `tmux`. */
  constructor(readonly readPanes: (answer: Frame) => WezPane[] | undefined) {}

  async panes(sources: ListingSources<WezPane>): Promise<WezPane[]> {
    const answer = await answerOf(sources);
    const read = answer && this.readPanes(answer);
    if (read && this.#agreeing.has(sources.program)) return read;
    const listed = await sources.byProgram();
    if (read?.length === listed.length && covers(listed, read)) this.#agreeing.add(sources.program);
    return listed;
  }

  /** The form of this answer differs even among the versions that we know, so its bytes are compared and never read. */
  async clients(sources: ListingSources<WezClient>): Promise<WezClient[]> {
    const fingerprintNow = async (): Promise<string | undefined> => (await answerOf(sources))?.packed.toBase64();
    const fingerprint = await fingerprintNow();
    if (fingerprint === undefined) return await sources.byProgram();
    if (this.#clients?.fingerprint === fingerprint) return this.#clients.rows;
    const rows = await sources.byProgram();
    // If WezTerm changed meanwhile, the listing may be of either moment.
    if (await fingerprintNow() === fingerprint) this.#clients = { fingerprint, rows };
    return rows;
  }
}
