// The shell in a pane, and whether it is at its prompt. A tracked command is typed to nothing else.
import type { PaneInfo } from "../../connection/panes.ts";
import { isShell, nameOf, readsTerminal, scriptOf } from "../../os/argv.ts";
import type { Environment } from "../../os/client.ts";
import { Failure } from "../../os/failure.ts";
import { basename, readText } from "../../os/paths.ts";
import { isOnTty, ProcessTable } from "../../os/processes.ts";
import { hasUnreadInput, isLineBuffered } from "../../os/tty.ts";
import { clock, poll } from "../../os/wait.ts";

/** How long a shell may take to show its prompt, and how long another program may be in front meanwhile. */
const PROMPT_TIMEOUT = 10_000;
const PROGRAM_TIMEOUT = 2000;

export const SHELL_TYPES = ["bash", "zsh", "fish"] as const;
export type ShellType = typeof SHELL_TYPES[number];
export type ShellDialect = ShellType | "sh";

export interface PaneShell {
  dialect: ShellDialect;
  pid: number;
  tty: string;
  image: string;
}

function dialectOf(name: string): ShellDialect | undefined {
  if (!isShell(name)) return undefined;
  return SHELL_TYPES.find((type) => name.includes(type)) ?? (/^(a|da|[mo]?k|ya)?sh\b/.test(name) ? "sh" : undefined);
}

/** /etc/shells lists multiplexers too. */
function isLoginShell(name: string, env: Environment): boolean {
  const paths = [env.SHELL ?? "", ...(readText("/etc/shells") ?? "").split("\n")];
  return !/^(tmux|screen)$/.test(name) && paths.some((path) => path.startsWith("/") && basename(path) === name);
}

/** The shell, or else what is in its way. */
function inspect(
  tty: string,
  env: Environment,
  fallback: ShellType | undefined,
): PaneShell | { program: string; isBusy?: boolean } {
  const table = new ProcessTable();
  const group = table.foreground(tty);
  if (group.length === 0) return { program: "a program that can't be seen" };
  // `sh -c zsh` leaves the keyboard to its child. So does a shell that is running a command without job control.
  const readers = group.filter((process, i) => i === 0 || table.mayRead(process.pid, tty));
  const { pid } = readers.findLast((process) => !readers.some((other) => other.parent === process.pid))!;
  const argv = table.arguments(pid);
  const name = nameOf(argv);
  const dialect = dialectOf(name) ?? dialectOf(basename(table.executable(pid) ?? "")) ??
    (isLoginShell(name, env) ? fallback : undefined);
  if (!dialect || !readsTerminal(argv)) {
    const leader = table.arguments(group[0].pid);
    return { program: isShell(nameOf(leader)) ? basename(scriptOf(leader) ?? name) : nameOf(leader) };
  }
  // A line editor turns line buffering off at the prompt, and the shell turns it on for commands, builtins included.
  const editsLines = dialect !== "sh" && !argv.includes("--noediting");
  if ((editsLines && isLineBuffered(tty)) || hasUnreadInput(tty)) return { program: name, isBusy: true };
  return { dialect, pid, tty, image: table.image(pid) };
}

export async function awaitPrompt(
  pane: PaneInfo,
  env: Environment,
  fallback: ShellType | undefined,
  signal: AbortSignal,
): Promise<PaneShell> {
  if (pane.dead) throw new Failure(`the program of pane ${pane.id} has exited`);
  if (pane.inputOff) throw new Failure(`pane ${pane.id} has its input turned off`);
  if (pane.tty === "") throw new Failure(`pane ${pane.id} is on another machine; use rawMode to type there`);
  const start = clock();
  const found = (await poll(() => {
    const seen = inspect(pane.tty, env, fallback);
    return ("dialect" in seen || clock() - start > (seen.isBusy ? PROMPT_TIMEOUT : PROGRAM_TIMEOUT)) && seen;
  }, { timeout: Infinity, interval: 50, signal }))!;
  if ("dialect" in found) return found;
  const state = found.isBusy ? ", which is busy or reading input" : ", not a bash, zsh or fish prompt";
  throw new Failure(
    `pane ${pane.id} is running ${found.program}${state}, so nothing was typed. ` +
      "Use execute-command with rawMode to type to it, or choose another pane",
  );
}

/** Why a shell will never finish its command, if that is so. */
export function fateOf({ pid, tty, image }: PaneShell): string | undefined {
  const table = new ProcessTable(pid);
  const process = table.find(pid);
  if (!process || !isOnTty(process, tty)) return "the pane closed, or its shell exited, before the command finished";
  return table.image(pid) === image
    ? undefined
    : "the shell was replaced by another program before the command finished";
}
