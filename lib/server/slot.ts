// One caller's way to the server: a folder with named pipes, in which the caller makes the file `claim`. A slot serves one
// call, and its name is never used again, so no caller can get another's reply.
//
//   request   pid, parent's pid, directory, "shell" or "program", count of arguments, arguments and variables, each ended
//             by a NUL; then a NUL. On Linux a shell leaves the variables out. After `input` it is a new pipe: an empty
//             line once the caller has opened it, lines of base64, and then one with "." and any error.
//   reply     lines: "started", "out TEXT", "err TEXT", "input", "hangup" and "exit STATUS". TEXT is for printf's %b in a
//             shell, and is base64 for the program. Only for a shell: "bulk out", "bulk err", and "handover", which has it
//             become the program. Only for the program: "file JSON".
//   bulk      one long piece of output, which a shell would read too slowly
//   answer    a line of JSON for each "handover" and each "file"
//
// A reply that ends before "started" tells the caller that nothing was run. The callers are lib/mux/client.sh and
// lib/tmux/shim/conversation.ts.
import { concat, decode } from "../os/bytes.ts";
import { parseEnvironment } from "../os/client.ts";
import { Descriptor, makeFifo } from "../os/descriptor.ts";
import { attempt } from "../os/failure.ts";
import { readText, remove, stat } from "../os/paths.ts";

/** The system's own limit on a command line and its environment is a few MB, and MCP's on a request is 32. */
const MAX_REQUEST = 64 * 2 ** 20;

export interface CallRequest {
  pid: number;
  parent: number;
  cwd: string;
  isShell: boolean;
  args: string[];
  env: Record<string, string>;
}

/** Undefined until all of it has come. */
function parseRequest(parts: Uint8Array[]): CallRequest | undefined {
  if (parts.at(-1)?.at(-1) !== 0) return undefined;
  const [pid, parent, cwd, kind, count, ...rest] = decode(concat(parts)).split("\0").slice(0, -1);
  const variables = rest.slice(Number(count));
  if (variables.at(-1) !== "") return undefined;
  const args = rest.slice(0, Number(count));
  return {
    pid: Number(pid),
    parent: Number(parent),
    cwd,
    isShell: kind === "shell",
    args,
    env: parseEnvironment(variables),
  };
}

export class Slot implements Disposable {
  readonly path: string;
  /** A slot has this name while it is being made or removed, so callers find it whole or not at all. */
  readonly #hidden: string;
  readonly #request: Deno.FsFile;
  reply?: Descriptor;
  bulk?: Descriptor;
  #isWaiting = true;

  constructor(folder: string, serial: number) {
    this.path = `${folder}/${serial}`;
    this.#hidden = `${folder}/.${serial}`;
    Deno.mkdirSync(this.#hidden);
    for (const pipe of ["reply", "bulk", "request"]) makeFifo(`${this.#hidden}/${pipe}`);
    this.reply = Descriptor.open(`${this.#hidden}/reply`, "both");
    this.bulk = Descriptor.open(`${this.#hidden}/bulk`, "both");
    this.#request = Deno.openSync(`${this.#hidden}/request`, { read: true, write: true });
    Deno.renameSync(this.#hidden, this.path);
  }

  get isClaimed(): boolean {
    return stat(`${this.path}/claim`) !== undefined;
  }

  /** Waits for a caller. Undefined if what came is not a request from the one that claimed the slot. */
  async receive(): Promise<CallRequest | undefined> {
    using file = this.#request;
    const buffer = new Uint8Array(16_384);
    const parts: Uint8Array[] = [];
    let request: CallRequest | undefined;
    for (let size = 0; !request && this.#isWaiting && size <= MAX_REQUEST; size += parts.at(-1)!.length) {
      parts.push(buffer.slice(0, await file.read(buffer) ?? 0));
      request = parseRequest(parts);
    }
    const wasWanted = this.#isWaiting;
    this.#isWaiting = false;
    if (!request || !wasWanted || readText(`${this.path}/claim`) !== `${request.pid}\n`) return undefined;
    const env = request.isShell && Object.keys(request.env).length === 0
      ? this.#environmentOf(request.pid)
      : request.env;
    // With this end open only for writing, the pipe has a reader for just as long as the caller is there.
    using _reply = this.reply;
    using _bulk = this.bulk;
    this.reply = Descriptor.open(`${this.path}/reply`, "write");
    this.bulk = request.isShell ? Descriptor.open(`${this.path}/bulk`, "write") : undefined;
    return env && { ...request, env };
  }

  /** A caller in another pid namespace gives a pid that is somebody else's here. The true one has this slot's pipe open. */
  #environmentOf(pid: number): Record<string, string> | undefined {
    const [theirs, ours] = [stat(`/proc/${pid}/fd/8`), stat(`${this.path}/reply`)];
    if (!theirs || theirs.ino !== ours?.ino || theirs.dev !== ours.dev) return undefined;
    return attempt(() => parseEnvironment(decode(Deno.readFileSync(`/proc/${pid}/environ`)).split("\0")));
  }

  /** Ends the wait for a request. A caller that has claimed the slot finds it gone, and takes another. */
  cancel(): void {
    if (!this.#isWaiting) return;
    this.#isWaiting = false;
    using pipe = Descriptor.open(`${this.path}/request`, "write");
    pipe?.writeSome(Uint8Array.of(0x0a));
  }

  [Symbol.dispose](): void {
    attempt(() => Deno.renameSync(this.path, this.#hidden));
    this.reply?.[Symbol.dispose]();
    this.bulk?.[Symbol.dispose]();
    remove(this.#hidden);
  }
}
