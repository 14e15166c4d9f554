// Which `tmux` wins: here, and in a shell whose start-up files may reorder PATH.
import { shimFolder } from "../../mux/instance.ts";
import { isShell } from "../../os/argv.ts";
import { decode } from "../../os/bytes.ts";
import type { Client } from "../../os/client.ts";
import { run } from "../../os/exec.ts";
import { basename, remove, searchPath, which } from "../../os/paths.ts";
import { findRealTmux, isShim, route } from "../../tmux/shim/routing.ts";
import { type Finding, note, ok, problem } from "./finding.ts";

const SHELL_TIMEOUT = 10_000;
const MEND = 'end its start-up file with eval "$(claude-wez shellenv)" (fish: claude-wez shellenv fish | source)';

export function checkTmux({ env }: Client): Finding[] {
  const first = which("tmux", searchPath(env));
  const real = `real tmux is ${findRealTmux(env) ?? "not installed, and not needed"}`;
  if (first && isShim(first)) return [ok(`ours is first on PATH, at ${first}; ${real}`)];
  if (route(env) !== undefined) {
    return [problem(`${first ?? "no tmux"} is first on PATH, so this shell's tmux calls miss WezTerm`, MEND)];
  }
  return [ok(`${first ?? "no tmux"} is first on PATH here; claude-wez puts ours first for what it starts`)];
}

export async function checkPanePath(client: Client): Promise<Finding[]> {
  const shell = client.env.SHELL;
  if (!shell || !isShell(basename(shell))) return [];
  const path = Deno.makeTempDirSync();
  try {
    const env = {
      ...client.env,
      PATH: [shimFolder({ path, socket: "" }, client.env), ...searchPath(client.env)].join(":"),
    };
    // An interactive shell would take over this terminal if it could reach it.
    const args = ["-i", "-c", "/bin/sh -c 'echo; echo \"tmux=$(command -v tmux)\"'"];
    const answer = await run(shell, args, { env, timeout: SHELL_TIMEOUT, detached: true }).catch(() => undefined);
    const found = answer && decode(answer.stdout).match(/^tmux=(.*)$/m)?.[1];
    if (found === undefined) {
      return [note(`${shell} did not say which tmux it would run`, `try: ${shell} -i -c 'which tmux'`)];
    }
    if (found !== "" && isShim(found)) return [ok(`${shell} keeps our tmux first through its start-up files`)];
    return [
      problem(`the start-up files of ${shell} change PATH, so that ${found || "no tmux"} wins over our tmux`, MEND),
    ];
  } finally {
    remove(path);
  }
}
