// Which `tmux` wins: here, and in a shell whose start-up files may reorder PATH.
import { shimFolder } from "../../mux/shim-folder.ts";
import { isShell } from "../../os/argv.ts";
import { decode } from "../../os/bytes.ts";
import type { Client, Environment } from "../../os/client.ts";
import { run } from "../../os/exec.ts";
import { worksAsMac } from "../../os/libc.ts";
import { basename, remove, searchPath, stat, which } from "../../os/paths.ts";
import { home } from "../../os/users.ts";
import { findRealTmux, isShim, route } from "../../tmux/shim/routing.ts";
import { type Finding, note, ok, problem } from "./finding.ts";

const SHELL_TIMEOUT = 10_000;
/** A login bash reads the first of these that exists. */
const BASH_PROFILES = [".bash_profile", ".bash_login", ".profile"];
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

/** The file that a shell reads last as it starts, so that a line at its end has the last word on PATH. */
function lastStartUpFile(env: Environment, name: string, isLogin: boolean): string {
  if (name === "zsh") return `${env.ZDOTDIR || "~"}/.zshrc`;
  if (name === "fish") return `${env.XDG_CONFIG_HOME || "~/.config"}/fish/config.fish`;
  if (name !== "bash") return "its start-up file";
  if (!isLogin) return "~/.bashrc";
  const profile = BASH_PROFILES.find((each) => stat(`${home(env)}/${each}`));
  return `~/${profile ?? BASH_PROFILES[0]}`;
}

/** Asks a shell that starts with our tmux first on PATH which one it ends up with. */
async function checkStart(env: Environment, shell: string, isLogin: boolean): Promise<Finding> {
  const flags = isLogin ? ["-l", "-i"] : ["-i"];
  const args = [...flags, "-c", "/bin/sh -c 'echo; echo \"tmux=$(command -v tmux)\"'"];
  // An interactive shell would take over this terminal if it could reach it.
  const answer = await run(shell, args, { env, timeout: SHELL_TIMEOUT, detached: true }).catch(() => undefined);
  const found = answer && decode(answer.stdout).match(/^tmux=(.*)$/m)?.[1];
  if (found === undefined) {
    return note(`${shell} did not say which tmux it would run`, `try: ${shell} ${flags.join(" ")} -c 'which tmux'`);
  }
  if (found !== "" && isShim(found)) return ok(`${shell} keeps our tmux first through its start-up files`);
  const name = basename(shell);
  const line = name === "fish" ? "claude-wez shellenv fish | source" : 'eval "$(claude-wez shellenv)"';
  const files = isLogin ? "login files" : "start-up files";
  const causes = isLogin && worksAsMac() ? " (macOS's path_helper and brew shellenv both do this)" : "";
  return problem(
    `the ${files} of ${shell} change PATH, so that ${found || "no tmux"} wins over our tmux${causes}`,
    `end ${lastStartUpFile(env, name, isLogin)} with ${line}`,
  );
}

/** A new pane starts a login shell, which reads more files than a shell that is started inside one. Both are tried. */
export async function checkPanePath(client: Client): Promise<Finding[]> {
  const shell = client.env.SHELL;
  if (!shell || !isShell(basename(shell))) return [];
  const path = Deno.makeTempDirSync();
  try {
    const folders = [shimFolder({ path, socket: "" }, client.env), ...searchPath(client.env)];
    const env = { ...client.env, PATH: folders.join(":") };
    // The C shells take -l only as their sole argument.
    const ways = /csh/.test(basename(shell)) ? [false] : [false, true];
    const findings = await Promise.all(ways.map((isLogin) => checkStart(env, shell, isLogin)));
    const faults = findings.filter(({ status }) => status !== "ok");
    if (faults.length === 0) return findings.slice(0, 1);
    return faults.filter((fault, i) => i === 0 || fault.mend !== faults[0].mend);
  } finally {
    remove(path);
  }
}
