// Shell commands that tmux runs outside any pane.
import { routingVariables } from "../../mux/instance.ts";
import type { Place } from "../../mux/state.ts";
import { withVariables } from "../../os/client.ts";
import { onlyEnvironment } from "../../os/exec.ts";
import { stat } from "../../os/paths.ts";
import { home } from "../../os/users.ts";
import type { Context } from "../queue/command.ts";
import { storedVariables } from "./environment.ts";

const SIGNALS = "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM".split(" ");

export interface Ending {
  stdout: Uint8Array;
  status: number;
  signal?: number;
}

export class Shell {
  readonly #options: Deno.CommandOptions;

  /** Takes what it needs from the model, so that it can run once the lock is released. */
  constructor({ call, mux, target }: Context<Partial<Place>>, cwd: string = call.client.cwd) {
    const { TMUX_PANE: _, ...routing } = routingVariables(
      mux.instance,
      call.client.env,
      call.serverPid(mux),
      target.session?.id ?? -1,
      0,
    );
    const env = withVariables(call.client.env, {
      ...Object.fromEntries(storedVariables(mux.state, target.session)),
      ...routing,
    });
    this.#options = {
      ...onlyEnvironment(env),
      cwd: stat(cwd)?.isDirectory ? cwd : home(env),
      stdin: "null",
      stderr: "null",
    };
  }

  async run(script: string, withStderr: boolean = false): Promise<Ending> {
    const args = ["-c", withStderr ? `exec 2>&1\n${script}` : script];
    const { stdout, code, signal } = await new Deno.Command("/bin/sh", { ...this.#options, args }).output();
    return { stdout, status: code, signal: signal ? SIGNALS.indexOf(signal.slice(3)) + 1 || code - 128 : undefined };
  }

  /** Runs a script that outlives this call. `args` are its `$1` and so on. */
  start(script: string, ...args: string[]): void {
    new Deno.Command("/bin/sh", {
      ...this.#options,
      args: ["-c", script, "sh", ...args],
      stdout: "null",
      detached: true,
    })
      .spawn().unref();
  }
}
