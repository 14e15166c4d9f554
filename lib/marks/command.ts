// Runs the user's `command` at each question, failure and finish, with the agent's row as one line on its input.
import type { Consumer, Scene } from "../agents/consumer.ts";
import { discreet, rowOf } from "../agents/record.ts";
import type { Environment } from "../os/client.ts";
import { onlyEnvironment } from "../os/exec.ts";
import { attempt, systemReason } from "../os/failure.ts";
import { remove, searchPath, which } from "../os/paths.ts";
import { signal } from "../os/processes.ts";
import { home, realHome } from "../os/users.ts";
import { scaled, within } from "../os/wait.ts";
import { writeAtomically } from "../store/files.ts";

const TIMEOUT = 30_000;

/** The file that says why the command last failed, for `checkup`. A run that succeeds removes it. */
export function commandFaultPath(instance: string): string {
  return `${instance}/command-fault`;
}

export function findCommand(program: string, env: Environment): string | undefined {
  return which(program.replace(/^~\//, () => `${home(env)}/`), searchPath(env));
}

/** Gives what went wrong, if anything did. */
async function runCommand([program, ...args]: string[], env: Environment, input: string): Promise<string | undefined> {
  const path = findCommand(program, env);
  if (path === undefined) return "was not found";
  const streams = { stdin: "piped", stdout: "null", stderr: "null" } as const;
  const child = new Deno.Command(path, { args, ...onlyEnvironment(env), cwd: home(env), detached: true, ...streams })
    .spawn();
  // A command may have no use for its input.
  new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
  const status = await within(scaled(TIMEOUT, env), child.status);
  if (status) return status.success ? undefined : `ended with status ${status.code}`;
  signal(-child.pid, "SIGKILL");
  return `was ended after ${TIMEOUT / 1000} seconds`;
}

export class UsersCommand implements Consumer {
  constructor(readonly instance: string, readonly env: Environment) {}

  /** No run is waited for. */
  update({ events, config: { marks } }: Scene): Promise<void> {
    const { command, enabled, notify_wants: withWords } = marks;
    for (const event of enabled && command.length > 0 ? events.filter(({ isQuiet }) => !isQuiet) : []) {
      const row = rowOf(discreet(event, withWords), realHome(this.env));
      runCommand(command, this.env, `${JSON.stringify(row)}\n`).catch(systemReason).then((fault) => {
        // The arguments may hold a key, so only the program is named.
        if (fault) attempt(() => writeAtomically(commandFaultPath(this.instance), `${command[0]} ${fault}`));
        else remove(commandFaultPath(this.instance));
      });
    }
    return Promise.resolve();
  }
}
