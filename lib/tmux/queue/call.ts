import type { Size } from "../../layout/cell.ts";
import type { Caller } from "../../mux/caller.ts";
import { type Instance, tmuxVariable } from "../../mux/instance.ts";
import {
  activePlace,
  type ClientTerminal,
  type ControlClient,
  type Place,
  placeOfPane,
  placeOfWindow,
  type Session,
  type State,
} from "../../mux/model/state.ts";
import { Programs } from "../../mux/programs.ts";
import { ensureServer } from "../../mux/server-process.ts";
import { type Access, Transaction } from "../../mux/transaction.ts";
import { concat, encode } from "../../os/bytes.ts";
import type { Client } from "../../os/client.ts";
import { Failure, systemReason } from "../../os/failure.ts";
import { absolute } from "../../os/paths.ts";
import { readInput } from "../../os/streams.ts";
import { WezTerm } from "../../wezterm/cli.ts";
import { controlOf, sessionOf, sizingTerminal } from "../control/clients.ts";

/** What a list of commands shares. A list that a command runs gets its own frame, or that command's. */
export interface CommandFrame {
  /** The pane that an earlier command made the current one. */
  current?: number;
  /** The commands are about the current pane, so if it closes, no other takes its place. Its window may still be there. */
  pinned?: { window?: number };
  /** The commands are a hook's, and these are its formats. They have no `after-*` hooks of their own. */
  hook?: Record<string, string>;
}

/** In control mode, each command's answer stands between two lines. */
export interface Guards {
  begin(): void;
  end(hasFailed: boolean): void;
}

/** One run of `tmux`: its commands share the output and the exit status. */
export class Call implements Access {
  status = 0;
  /** The panes whose programs this call has started. */
  readonly started: Map<number, "opened" | "respawned"> = new Map();
  /** The running command's frame. */
  frame: CommandFrame = {};
  /** What is running in the panes. It is read afresh for each command. */
  programs: Programs;
  /** For effects, which have no transaction. */
  readonly wezterm: WezTerm;
  /** How many hooks led to this call, each through a shell command. */
  hookDepth: number;
  /** The call is an event's hook. */
  isHook = false;
  /** Only a call in control mode has guards. */
  guards?: Guards;
  /** The caller's tty, if the commands that attach are to attach that. */
  terminal?: ClientTerminal & { size: Size };
  #output: { stream: "out" | "err"; parts: Uint8Array[] }[] = [];

  constructor(readonly instance: Instance, readonly caller: Caller, readonly client: Client) {
    this.hookDepth = Number(client.env.CLAUDE_WEZ_HOOK_DEPTH) || 0;
    this.programs = new Programs(instance, client.env);
    this.wezterm = new WezTerm(instance.socket, client);
  }

  transact<T>(body: (tx: Transaction) => T | Promise<T>): Promise<T> {
    return Transaction.run(this, body);
  }

  /** Output waits here until `flush`, which is never called under the lock, since its reader may be slow. */
  write(data: string | Uint8Array, stream: "out" | "err" = "out"): void {
    if (this.#output.at(-1)?.stream !== stream) this.#output.push({ stream, parts: [] });
    this.#output.at(-1)!.parts.push(typeof data === "string" ? encode(data) : data);
  }

  flush(): void {
    for (const { stream, parts } of this.#output.splice(0)) this.client.streams[stream](concat(parts));
  }

  print(line: string): void {
    this.write(`${line}\n`);
  }

  warn(line: string): void {
    this.write(`${line}\n`, "err");
  }

  fail(failure: Failure): void {
    this.warn(failure.message);
    this.status = 1;
  }

  /** The last `switch-client`, if the caller is a job that began before it. */
  #switchInJob({ state: { switched } }: Transaction): State["switched"] {
    if (this.isHook) return undefined;
    return switched && switched.serial >= Number(this.client.env.CLAUDE_WEZ_JOB_SINCE) ? switched : undefined;
  }

  /** The session that the caller is attached to as a control client. A job, which has no pane, follows a switch. */
  #controlledSession(tx: Transaction): Session | undefined {
    const { state } = tx;
    const switched = this.#switchInJob(tx);
    const control = controlOf(state, this.client.pid) ?? controlOf(state, switched?.client);
    if (control || !switched || switched.client) return sessionOf(state, control);
    return state.sessions.find(({ id }) => id === state.client.session);
  }

  /** The caller if it is attached, or else the terminal that shows its session. Undefined where the client is WezTerm. */
  ownClient(tx: Transaction): ControlClient | undefined {
    const { state } = tx;
    if (!state.controls) return undefined;
    return controlOf(state, this.client.pid) ?? controlOf(state, this.#switchInJob(tx)?.client) ??
      sizingTerminal(state, tx.callerPlace?.session);
  }

  /** The calling pane. A script that unsets both variables is outside tmux, and means the session that it made last. */
  ownPlace(tx: Transaction): Place | undefined {
    const { TMUX, TMUX_PANE } = this.client.env;
    return (TMUX || TMUX_PANE) && !this.#controlledSession(tx) ? tx.callerPlace : undefined;
  }

  /** What a command with no target acts on. The user's switching tabs never changes it. */
  currentPlace(tx: Transaction): Place | undefined {
    const { state } = tx;
    const callerPlace = this.ownPlace(tx);
    const chosen = placeOfPane(state, this.frame.current);
    if (chosen || this.frame.pinned) return chosen;
    const controlled = this.#controlledSession(tx);
    if (controlled) return activePlace(controlled);
    if (callerPlace) return placeOfWindow(state, callerPlace.window.follows ?? callerPlace.window.id);
    const session = state.sessions.find(({ id }) => id === tmuxVariable(this.client.env)?.session) ??
      state.sessions.toSorted((a, b) => b.activity - a.activity || b.id - a.id).at(0);
    return session && activePlace(session);
  }

  /** WezTerm is the one client. It is attached to the session that was last switched to, or else the caller's. */
  clientSession(tx: Transaction): Session | undefined {
    const { sessions, client } = tx.state;
    return sessions.find(({ id }) => id === client.session) ?? tx.callerPlace?.session ??
      sessions.toSorted((a, b) => a.id - b.id).at(0);
  }

  /** Whether the caller is the very Claude Code that the launcher started, not a command that it runs. */
  get isLead(): boolean {
    return this.client.env.CLAUDE_WEZ_LEAD === `${this.client.parent}`;
  }

  /** Whether the commands that attach are to attach the caller itself, as a control client or a terminal, and not WezTerm. */
  get attachesCaller(): boolean {
    return this.guards !== undefined || this.terminal !== undefined;
  }

  /** Where no server can run, the caller stands in for it. */
  get serverPid(): number {
    return this.instance.server?.pid ?? ensureServer(this.instance, this.client.env) ?? this.client.pid;
  }
}

function inTmuxWords(call: Call, path: string, error: unknown): never {
  throw error instanceof Failure ? error : new Failure(`${systemReason(error)}: ${absolute(path, call.client.cwd)}`);
}

/** A file that a command names, where `-` is the caller's own stream. It may be a pipe, so only an effect may use it. */
export function readFile(call: Call, path: string, limit: number, what: string): Promise<Uint8Array> {
  return readInput(call.client, path, limit, what).catch((error) => inTmuxWords(call, path, error));
}

export async function writeFile(call: Call, path: string, bytes: Uint8Array, append: boolean): Promise<void> {
  if (path === "-") return call.write(bytes);
  const { remote, cwd } = call.client;
  const whole = absolute(path, cwd);
  const writing = remote?.writeFile(whole, bytes, append) ?? Deno.writeFile(whole, bytes, { append });
  await writing.catch((error) => inTmuxWords(call, path, error));
}
