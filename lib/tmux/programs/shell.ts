// Shell commands that tmux runs outside any pane.
import { MAX_BUFFER } from "../../mux/buffers.ts";
import type { Place } from "../../mux/model/state.ts";
import { routingVariables } from "../../mux/shim-folder.ts";
import { withVariables } from "../../os/client.ts";
import { onlyEnvironment, spawnWithoutFiles } from "../../os/exec.ts";
import { Failure, systemReason } from "../../os/failure.ts";
import { stat } from "../../os/paths.ts";
import { signalNumber } from "../../os/signals.ts";
import { readLimited } from "../../os/streams.ts";
import { home } from "../../os/users.ts";
import type { Context } from "../queue/command.ts";
import { storedVariables } from "./environment.ts";

export interface ShellResult {
  stdout: Uint8Array;
  status: number;
  signal?: number;
}

export class Shell {
  readonly #options: Deno.CommandOptions;

  /** Takes what it needs from the model, so that it can run once the lock is released. */
  constructor(
    { call, tx, target }: Pick<Context<Partial<Place>>, "call" | "tx" | "target">,
    cwd: string = call.client.cwd,
  ) {
    const { TMUX_PANE: _, ...routing } = routingVariables(
      tx.instance,
      call.client.env,
      call.serverPid,
      target.session?.id ?? -1,
      0,
    );
    const env = withVariables(call.client.env, {
      ...Object.fromEntries(storedVariables(tx.state, target.session)),
      ...routing,
      // A job that a job has started is part of it. A hook's is not, whatever environment the server began with.
      CLAUDE_WEZ_JOB_SINCE: (!call.isHook && call.client.env.CLAUDE_WEZ_JOB_SINCE) || `${tx.state.next.serial}`,
      ...call.frame.hook && { CLAUDE_WEZ_HOOK_DEPTH: `${call.hookDepth + 1}` },
    });
    this.#options = {
      ...onlyEnvironment(env),
      cwd: stat(cwd)?.isDirectory ? cwd : home(env),
      stdin: "null",
      stderr: "null",
    };
  }

  async run(script: string, withStderr: boolean = false): Promise<ShellResult> {
    const args = ["-c", withStderr ? `exec 2>&1\n${script}` : script];
    const child = this.spawn({ args, stdout: "piped" });
    const [stdout, { code, signal }] = await Promise.all([
      readLimited(child.stdout, MAX_BUFFER, "the command's output"),
      child.status,
    ]);
    return { stdout, status: code, signal: signal ? signalNumber(signal) || code - 128 : undefined };
  }

  /** Runs a script that outlives this call. `args` are its `$1` and so on. */
  start(script: string, ...args: string[]): void {
    this.spawn({ args: ["-c", script, "sh", ...args], stdout: "null", detached: true }).unref();
  }

  spawn(options: Deno.CommandOptions): Deno.ChildProcess {
    try {
      return spawnWithoutFiles("/bin/sh", { ...this.#options, ...options });
    } catch (error) {
      throw new Failure(`can't run the command: ${systemReason(error)}`);
    }
  }
}
