// One run of a terminal. A tmux server or a WezTerm mux server that starts again listens at the same socket and gives out
// the same ids, so a call that is under way, a queued command or a subscription must not follow the socket there.
import { reconnect } from "../connection/connect.ts";
import { type Address, type Answer, Connection, Gone } from "../connection/connection.ts";
import { collectGarbage } from "../os/garbage.ts";
import { stat } from "../os/paths.ts";
import { isListening } from "../wezterm/sockets.ts";

const CALLS_PER_COLLECTION = 75;

let calls = 0;

/** Left to itself V8 collects so seldom that a busy server grows to 700 MB, so every few calls to the terminal make it. */
function limitGarbage(): void {
  calls++;
  if (calls % CALLS_PER_COLLECTION === 0) collectGarbage();
}

/** A connection whose every call reaches the run that it was made to, or fails with `Gone`. */
export class TerminalRun extends Connection {
  readonly address: Address;
  /** The socket file as it was when it was last known to be this run's. */
  #knownSocket?: string;

  constructor(readonly inner: Connection) {
    super(inner.client);
    this.address = inner.address;
  }

  /** A terminal that is only slow to answer has not ended. */
  async hasEnded(): Promise<boolean> {
    if (!await isListening(this.address.socket)) return true;
    return await this.#checkSocket().then(() => false, (error) => error instanceof Gone);
  }

  async namedPane(): Promise<string | undefined> {
    await this.#checkSocket();
    return await this.inner.namedPane();
  }

  override changeAfter(stamp: string): Promise<string> {
    return this.inner.changeAfter(stamp);
  }

  protected async call(args: string[], input?: Uint8Array): Promise<Answer> {
    limitGarbage();
    await this.#checkSocket();
    return await this.inner["call"](args, input);
  }

  /** Each run makes the socket file anew, so the terminal is asked who it is only when that file has changed. */
  async #checkSocket(): Promise<void> {
    const info = stat(this.address.socket);
    const socket = `${info?.ino} ${info?.mtime?.getTime()}`;
    if (socket === this.#knownSocket) return;
    await reconnect(this.client, this.address);
    this.#knownSocket = socket;
  }
}
