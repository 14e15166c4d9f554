import { type Instance, tmuxVariable } from "../../mux/instance.ts";
import { type Caller, Mux } from "../../mux/mux.ts";
import { Programs } from "../../mux/programs.ts";
import { activePlace, type Place, placeOfPane, placeOfWindow, type Session } from "../../mux/state.ts";
import { concat, encode } from "../../os/bytes.ts";
import type { Client } from "../../os/client.ts";

/** One run of `tmux`: its commands share the lock, the output and the exit status. */
export class Call {
  status = 0;
  /** The pane that an earlier command of this call made the current one. */
  current?: number;
  /** How many lists of commands the running one is inside, and how many of those are files. */
  depth = 0;
  files = 0;
  programs: Programs;
  #mux?: Mux;
  #output: { stream: "out" | "err"; parts: Uint8Array[] }[] = [];

  constructor(readonly instance: Instance, readonly caller: Caller, readonly client: Client) {
    this.programs = new Programs(instance);
  }

  /** Takes the lock, unless this call holds it. */
  async open(willRefresh: boolean = false): Promise<Mux> {
    if (this.#mux) return this.#mux;
    this.#mux = await Mux.open(this.instance, this.client, this.caller, willRefresh);
    const { damaged } = this.#mux.storage;
    if (damaged) {
      this.warn(`the state was damaged and has been rebuilt from WezTerm's panes; the old file is ${damaged}`);
    }
    return this.#mux;
  }

  /** The model, if this call holds the lock. */
  get held(): Mux | undefined {
    return this.#mux;
  }

  /** Gives up the lock and whatever wasn't applied, and then writes the output, whose reader may be slow. */
  release(): void {
    this.#mux?.[Symbol.dispose]();
    this.#mux = undefined;
    for (const { stream, parts } of this.#output.splice(0)) this.client.streams[stream](concat(parts));
  }

  /** Waits for something outside, without the lock. The model has to be opened again afterwards. */
  async unlocked<T>(action: () => T | Promise<T>): Promise<T> {
    await this.#mux?.apply();
    this.release();
    return await action();
  }

  write(data: string | Uint8Array, stream: "out" | "err" = "out"): void {
    if (this.#output.at(-1)?.stream !== stream) this.#output.push({ stream, parts: [] });
    this.#output.at(-1)!.parts.push(typeof data === "string" ? encode(data) : data);
  }

  print(line: string): void {
    this.write(`${line}\n`);
  }

  warn(line: string): void {
    this.write(`${line}\n`, "err");
  }

  fail(line: string): void {
    this.warn(line);
    this.status = 1;
  }

  /** The calling pane. A script that unsets both variables is outside tmux, and means the session that it made last. */
  ownPlace(mux: Mux): Place | undefined {
    return Deno.env.get("TMUX") || Deno.env.get("TMUX_PANE") ? mux.callerPlace : undefined;
  }

  /** What a command with no target acts on. The user's switching tabs never changes it. */
  currentPlace(mux: Mux): Place | undefined {
    const { state } = mux;
    const callerPlace = this.ownPlace(mux);
    const chosen = placeOfPane(state, this.current);
    if (chosen) return chosen;
    if (callerPlace) return placeOfWindow(state, callerPlace.window.follows ?? callerPlace.window.id);
    const session = state.sessions.find(({ id }) => id === tmuxVariable(this.client.env)?.session) ??
      state.sessions.toSorted((a, b) => b.activity - a.activity || b.id - a.id).at(0);
    return session && activePlace(session);
  }

  /** WezTerm is the one client. It is attached to the session that was last switched to, or else the caller's. */
  clientSession(mux: Mux): Session | undefined {
    const { sessions, client } = mux.state;
    return sessions.find(({ id }) => id === client.session) ?? mux.callerPlace?.session ??
      sessions.toSorted((a, b) => a.id - b.id).at(0);
  }

  /**
   * Whether the caller is the very Claude Code that the launcher started, not a command that it runs. Its older versions
   * open and style teammates' panes in ways that select them, which would take the keyboard from a user who is typing.
   */
  get isLead(): boolean {
    return Deno.env.get("CLAUDE_WEZ_LEAD") === `${Deno.ppid}`;
  }

  /** Never WezTerm's, since scripts kill it. */
  serverPid(mux: Mux): number {
    const own = tmuxVariable(this.client.env);
    return (own?.path === this.instance.path ? own.pid : undefined) ?? mux.state.pid ?? Deno.pid;
  }
}
