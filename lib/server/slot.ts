// One caller's way to the server (lib/mux/client.sh): a file that it makes to claim the slot, and three named pipes.
//
//   request   pid, parent's pid, directory, count of arguments, arguments and variables, each ended by a NUL; then a NUL.
//             On Linux the variables are left out.
//   reply     lines: "started", "out TEXT" or "err TEXT" for printf's %b, "bulk out" or "bulk err", and "exit STATUS"
//   bulk      one long piece of output, which a shell would read too slowly
//
// A reply that ends before "started" tells the caller to answer the call by itself.
import { concat, decode, encode } from "../os/bytes.ts";
import { parseEnvironment } from "../os/client.ts";
import { Descriptor, makeFifo } from "../os/descriptor.ts";
import { attempt } from "../os/failure.ts";
import { libc } from "../os/libc.ts";
import { readText, remove, stat } from "../os/paths.ts";
import { poll } from "../os/wait.ts";

/** The system's own limit on a command line and its environment is at most a few MB. */
const MAX_REQUEST = 16 * 2 ** 20;
/** Longer output goes through the bulk pipe. */
const LONGEST_LINE = 1024;
/** A caller sends its request as soon as it has claimed a slot. One that hasn't after this long was killed. */
const CLAIM_TIMEOUT = 10_000;
const NEWLINE = Uint8Array.of(0x0a);

export interface Request {
  pid: number;
  parent: number;
  cwd: string;
  args: string[];
  env: Record<string, string>;
}

export interface Output {
  stream: "out" | "err";
  bytes: Uint8Array;
}

/** Undefined until all of it has come. */
function parseRequest(bytes: Uint8Array): Request | undefined {
  if (bytes.at(-1) !== 0 || bytes.at(-2) !== 0) return undefined;
  const [pid, parent, cwd, count, ...rest] = decode(bytes).split("\0").slice(0, -1);
  const variables = rest.slice(Number(count));
  if (variables.at(-1) !== "") return undefined;
  return {
    pid: Number(pid),
    parent: Number(parent),
    cwd,
    args: rest.slice(0, Number(count)),
    env: parseEnvironment(variables),
  };
}

function escaped(bytes: Uint8Array): string {
  const isPlain = (byte: number): boolean => byte >= 0x20 && byte < 0x7f && byte !== 0x5c;
  return Array.from(
    bytes,
    (byte) => isPlain(byte) ? String.fromCharCode(byte) : `\\0${byte.toString(8).padStart(3, "0")}`,
  ).join("");
}

/** The pipes serve one call, and are then made anew, so that nothing of one call is left for the next. */
export class Slot implements Disposable {
  readonly #base: string;
  readonly #request: Deno.FsFile;
  #reply?: Descriptor;
  #bulk?: Descriptor;
  #isWaiting = true;
  #caller = 0;

  /** `base` is the start of the names of its files. */
  constructor(base: string) {
    this.#base = base;
    // The slot stays claimed until its pipes are ready.
    if (!stat(`${base}.claim`)) Deno.writeTextFileSync(`${base}.claim`, "");
    for (const pipe of ["reply", "bulk", "request"]) {
      remove(`${base}.${pipe}`);
      makeFifo(`${base}.${pipe}`);
    }
    this.#reply = Descriptor.open(`${base}.reply`, "both");
    this.#bulk = Descriptor.open(`${base}.bulk`, "both");
    this.#request = Deno.openSync(`${base}.request`, { read: true, write: true });
    remove(`${base}.claim`);
  }

  /** Waits for a caller. Undefined if what came is not a request from the one that claimed the slot. */
  async receive(): Promise<Request | undefined> {
    const buffer = new Uint8Array(16_384);
    let bytes = new Uint8Array();
    let request: Request | undefined;
    while (!request && this.#isWaiting && bytes.length <= MAX_REQUEST) {
      const count = await this.#request.read(buffer);
      bytes = concat([bytes, buffer.subarray(0, count ?? 0)]);
      request = parseRequest(bytes);
    }
    this.#isWaiting = false;
    if (!request || readText(`${this.#base}.claim`) !== `${request.pid}\n`) return undefined;
    const env = Object.keys(request.env).length > 0 ? request.env : this.#environmentOf(request.pid);
    if (!env) return undefined;
    this.#caller = request.pid;
    // With this end open only for writing, a write fails once the caller has gone.
    using _reply = this.#reply;
    using _bulk = this.#bulk;
    this.#reply = Descriptor.open(`${this.#base}.reply`, "write");
    this.#bulk = Descriptor.open(`${this.#base}.bulk`, "write");
    return this.#reply && { ...request, env };
  }

  /** A caller in another pid namespace gives a pid that is somebody else's here. The true one has this slot's pipe open. */
  #environmentOf(pid: number): Record<string, string> | undefined {
    const [theirs, ours] = [stat(`/proc/${pid}/fd/8`), stat(`${this.#base}.reply`)];
    if (!theirs || theirs.ino !== ours?.ino || theirs.dev !== ours.dev) return undefined;
    return attempt(() => parseEnvironment(decode(Deno.readFileSync(`/proc/${pid}/environ`)).split("\0")));
  }

  /** Ends the wait for a request that will never come. */
  dropStaleClaim(): void {
    const claimed = this.#isWaiting ? stat(`${this.#base}.claim`)?.mtime?.getTime() : undefined;
    if (claimed === undefined || Date.now() - claimed < CLAIM_TIMEOUT) return;
    this.#isWaiting = false;
    this.#request.writeSync(NEWLINE);
  }

  /** After this, the caller won't answer the call by itself, whatever happens to the server. */
  start(): void {
    this.#reply!.writeSome(encode("started\n"));
  }

  /** Whether the caller is still waiting. */
  hasCaller(): boolean {
    return this.#reply!.hasReader() && libc("getpgid")(this.#caller) >= 0;
  }

  /** The caller's own reader may be slow, and is waited for as long as the caller is there. */
  async #write(pipe: Descriptor | undefined, bytes: Uint8Array): Promise<void> {
    for (let rest = bytes; pipe && rest.length > 0;) {
      const count = await poll(() => pipe.writeSome(rest), { timeout: 250 });
      if (count) rest = rest.subarray(count);
      else if (!this.hasCaller() || !pipe.hasReader()) return;
    }
  }

  async answer(outputs: Output[], status: number): Promise<void> {
    const longest = outputs.filter(({ bytes }) => bytes.length > LONGEST_LINE).sort((a, b) =>
      b.bytes.length - a.bytes.length
    ).at(0);
    const lines = outputs.map((output) =>
      output === longest ? `bulk ${output.stream}\n` : `${output.stream} ${escaped(output.bytes)}\n`
    );
    const text = encode(`started\n${lines.join("")}exit ${status}\n`);
    const sendBulk = async (): Promise<void> => {
      using bulk = this.#bulk;
      if (longest) await this.#write(bulk, longest.bytes);
    };
    await Promise.all([this.#write(this.#reply, text), sendBulk()]);
  }

  [Symbol.dispose](): void {
    this.#request.close();
    this.#reply?.[Symbol.dispose]();
    this.#bulk?.[Symbol.dispose]();
  }
}
