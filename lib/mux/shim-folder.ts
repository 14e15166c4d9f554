// The folder that goes first on PATH, and the variables that bring a program's `tmux` calls to an instance.
import type { Environment } from "../os/client.ts";
import { isMac, worksAsMac } from "../os/libc.ts";
import { dirname, isExecutable, readText, searchPath } from "../os/paths.ts";
import { quote } from "../os/quote.ts";
import { ENTER_FOLDER, interpreterLine, keepEnvironment, RESTORE_SHELL_VARIABLES, tool } from "../os/script.ts";
import { AS_LINK, MARK, ownCommand } from "../os/self.ts";
import { privateFolder, writeAtomically } from "../store/files.ts";
import body from "./client.sh" with { type: "text" };
import { type Instance, isInstancePath, socketPathOf } from "./instance.ts";
import passOn from "./pass-on.sh" with { type: "text" };
import { serverFolder } from "./server-process.ts";

/** Shell functions, of which `pass_on "$@"` becomes real tmux if the call is for that. */
export const PASS_ON: string = `cw_uid=${Deno.uid()}\n${passOn}`;

function script(instance: Instance, env: Environment): string {
  const command = ownCommand();
  // Run from its source, the program needs the cache that has its packages.
  const cache = command.length > 1 && env.DENO_DIR ? `export DENO_DIR=${quote(env.DENO_DIR)}; ` : "";
  const sendWithVariables = `printf '%s\\0' "$@" && ${tool("env", env)} -0 && printf '\\0'`;
  // On Linux the server reads them from there itself, which saves starting a program.
  const sendWithout = `printf '%s\\0' "$@" ''`;
  return [
    // On macOS the shell itself passes the caller's variables on, and a /bin/sh that is dash would drop some.
    interpreterLine(worksAsMac() ? "/bin/bash" : "/bin/sh"),
    `# ${MARK}`,
    // Started with --posix instead, bash 3.2 complains of an exported SHELLOPTS.
    ...worksAsMac() ? ["set -o posix"] : [],
    ENTER_FOLDER,
    PASS_ON,
    'pass_on "$@"',
    `cw_server=${quote(serverFolder(instance))}`,
    `cw_cat=${tool("cat", env)}`,
    `send() { ${worksAsMac() ? sendWithVariables : sendWithout}; }`,
    `encode() { ${tool("base64", env)} ${isMac ? "-b" : "-w"} 65536; }`,
    `program() { ${worksAsMac() ? RESTORE_SHELL_VARIABLES : keepEnvironment(env)}; ${cache}exec ${
      quote(...command)
    } tmux ${AS_LINK} "$@"; }`,
    "",
    body,
  ].join("\n");
}

export function shimPath({ path }: Instance): string {
  return `${path}/bin/tmux`;
}

/** A folder whose `tmux` is this program. `renew` points it at this copy if it has another. */
export function shimFolder(instance: Instance, env: Environment, renew: boolean = false): string {
  const shim = shimPath(instance);
  const text = renew || !isExecutable(shim) ? script(instance, env) : undefined;
  // macOS scans each new program at its first run, which takes a while, so one that is right already is left alone.
  if (text !== undefined && (text !== readText(shim) || !isExecutable(shim))) {
    privateFolder(dirname(shim));
    writeAtomically(shim, text, 0o700);
  }
  return dirname(shim);
}

/** `pid` is the server's. */
export function routingVariables(
  instance: Instance,
  env: Environment,
  pid: number,
  session: number,
  pane: number,
): Record<string, string> {
  const others = searchPath(env).filter((folder) => !isInstancePath(dirname(folder)));
  return {
    TMUX: `${socketPathOf(instance)},${pid},${session}`,
    TMUX_PANE: `%${pane}`,
    CLAUDE_WEZ_INSTANCE: instance.path,
    PATH: [shimFolder(instance, env), ...others].join(":"),
  };
}
