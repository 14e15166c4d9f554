// The `tmux` beside the program, for callers that weren't started by it.
import { PASS_ON } from "../mux/shim-folder.ts";
import type { Environment } from "../os/client.ts";
import { headOf } from "../os/exec.ts";
import { attempt, Failure, systemReason } from "../os/failure.ts";
import { dirname, searchPath, stat, which } from "../os/paths.ts";
import { quote } from "../os/quote.ts";
import { ENTER_FOLDER, INSTALLED_SHELL, interpreterLine, keepInstalledEnvironment } from "../os/script.ts";
import { AS_LINK, MARK, ownCommand, ownExecutable } from "../os/self.ts";
import { writeAtomically } from "../store/files.ts";
import { isShim } from "../tmux/shim/routing.ts";

/** Whether a path holds something, even a dangling link, that isn't this program. */
export function isForeign(path: string): boolean {
  return attempt(() => Deno.lstatSync(path)) !== undefined && !isShim(path);
}

/** Makes `tmux` a script that passes on the calls for real tmux, and runs a program for the rest. */
function writeScript(program: string): void {
  const start = `${keepInstalledEnvironment()}; exec ${quote(program)} tmux ${AS_LINK} "$@"`;
  const lines = [interpreterLine(INSTALLED_SHELL), `# ${MARK}`, ENTER_FOLDER, PASS_ON, 'pass_on "$@"', start, ""];
  writeAtomically(`${dirname(program)}/tmux`, lines.join("\n"), 0o755);
}

/**
 * Hardlinks `tmux` to the program, in one step, so that a running team never finds it missing. A compiled program gets a
 * script instead, since it starts too slowly to pass calls on.
 */
export function linkTmux(program: string): void {
  if (!headOf(program).startsWith("#!")) return writeScript(program);
  const path = `${dirname(program)}/tmux`;
  if (stat(path)?.ino === stat(program)?.ino) return;
  const draft = `${path}.${Deno.pid}.draft`;
  Deno.linkSync(program, draft);
  Deno.renameSync(draft, path);
}

/** The installed file, or the wrapper script that `deno install` wrote. */
function installedProgram(env: Environment): { path: string; isWrapper: boolean } {
  if (ownExecutable()) return { path: Deno.realPathSync(ownCommand()[0]), isWrapper: false };
  const root = env.DENO_INSTALL_ROOT ?? `${env.HOME}/.deno`;
  const isWrapper = (path: string): boolean => /\bdeno\b/.test(headOf(path)) && headOf(path).includes("main.ts");
  const path = which("claude-wez", [...searchPath(env), `${root}/bin`, root], isWrapper);
  if (!path) {
    throw new Failure("claude-wez is running from its source, with no installed copy to link to; run install.ts");
  }
  return { path, isWrapper: true };
}

/** Has `action` change the installed program's `tmux`, unless that is somebody else's. */
function change(
  env: Environment,
  action: (tmux: string, program: ReturnType<typeof installedProgram>) => string,
): string {
  const program = installedProgram(env);
  const tmux = `${dirname(program.path)}/tmux`;
  if (isForeign(tmux)) throw new Failure(`${tmux} is not ours, so it is left alone; claude-wez works without the link`);
  try {
    return action(tmux, program);
  } catch (error) {
    throw error instanceof Failure ? error : new Failure(`can't change ${tmux}: ${systemReason(error)}`);
  }
}

/** Gives the words that say what was done. */
export function addLink(env: Environment): string {
  return change(env, (tmux, { path, isWrapper }) => {
    // The wrapper doesn't pass its own name on, so a hardlink to it would be claude-wez again.
    if (isWrapper) writeScript(path);
    else linkTmux(path);
    return `Linked ${tmux}`;
  });
}

/** Gives the words that say what was done. */
export function removeLink(env: Environment): string {
  return change(env, (tmux) => {
    if (!stat(tmux)) return `There is no ${tmux} to remove`;
    Deno.removeSync(tmux);
    return `Removed ${tmux}`;
  });
}
