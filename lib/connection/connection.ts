// Runs tmux commands for the relay and the MCP server, which then needn't know which terminal they are in.
import { decode, encode } from "../os/bytes.ts";
import type { Client } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { NoSuchTarget } from "../tmux/queue/missing.ts";

/** All that it takes to reach one run of a terminal again, from a process with no environment. */
export type Address =
  | { backend: "wezterm"; socket: string; instance: string; program?: string }
  | { backend: "tmux"; socket: string; server: string; program: string };

export type Backend = Address["backend"];

export interface Answer {
  status: number;
  stdout: Uint8Array;
  stderr: Uint8Array;
}

/** The terminal's run has ended, or it doesn't answer. */
export class Gone extends Failure {}

/** tmux gives only words, so this is the one place where an error's kind is read from its text. */
function failureIn(message: string): Failure {
  const isGone =
    /^(no server running|error connecting|server exited|lost server|WezTerm did not answer|can't find the wezterm)/;
  if (isGone.test(message)) return new Gone(message);
  return /^(can't find |no (current|marked|mouse) target)/.test(message)
    ? new NoSuchTarget(message)
    : new Failure(message);
}

export abstract class Connection {
  abstract readonly address: Address;

  /** `client` is who the commands are run for. */
  constructor(readonly client: Client) {}

  /** The pane that the client's environment says it is in. */
  abstract namedPane(): Promise<string | undefined>;

  /**
   * Waits until the panes or their text may have changed since a stamp was given, and gives a new one. A terminal that
   * can't tell returns at once.
   */
  changeAfter(_stamp: string): Promise<string> {
    return Promise.resolve("");
  }

  protected abstract call(args: string[], input?: Uint8Array): Promise<Answer>;

  /** Tells this run of this terminal from every other. */
  get identity(): string {
    const { address } = this;
    return address.backend === "wezterm" ? address.instance : `${address.socket},${address.server}`;
  }

  /** Runs commands in one call. A failure is thrown in tmux's words. */
  async runAll(commands: string[][], input?: string): Promise<{ stdout: string; warning: string }> {
    const { status, stdout, stderr } = await this.call(
      commandLine(commands),
      input === undefined ? undefined : encode(input),
    );
    const warning = decode(stderr).trim();
    if (status === 0) return { stdout: decode(stdout), warning };
    throw failureIn(warning || `${commands[0][0]} failed`);
  }

  async run(...words: string[]): Promise<string> {
    return (await this.runAll([words])).stdout;
  }
}

/** tmux's arguments for some commands. Every word stays one word. */
export function commandLine(commands: string[][]): string[] {
  if (commands.flat().some((word) => word.includes("\0"))) throw new Failure("an argument holds a NUL character");
  return commands.flatMap((words) => [";", ...words.map((word) => word.replace(/;$/, "\\;"))]).slice(1);
}

/** Text for an argument that tmux expands as a format. tmux leaves any run of `#` before `[` as it is. */
export function literal(text: string): string {
  return text.replace(/#+(?![#[])/g, "$&$&");
}
