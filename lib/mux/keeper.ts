// The shim's side of keeper.sh.
import type { Environment } from "../os/client.ts";
import { ignoringHangup } from "../os/exec.ts";
import { Failure } from "../os/failure.ts";
import { isExecutable, readText, remove, stat } from "../os/paths.ts";
import { findProcess, signal } from "../os/processes.ts";
import { quote } from "../os/quote.ts";
import { poll } from "../os/wait.ts";
import { privateFolder, writeAtomically } from "../store/files.ts";
import type { WezPaneId } from "../wezterm/listing.ts";
import { type Instance, shimFolder } from "./instance.ts";
import type { Pane } from "./state.ts";
import script from "./keeper.sh" with { type: "text" };

const START_TIMEOUT = 5000;
/** How long a program has to end after SIGHUP before it is killed. */
const HANGUP_GRACE = 1000;
/** Names that a shell can export. bash keeps some for itself. */
const EXPORTABLE = /^(?!(?:E?UID|PPID|SHELLOPTS|BASHOPTS|BASH_VERSINFO)$)[A-Za-z_]\w*$/;

export interface Job {
  argv: string[];
  cwd: string;
  /** Changes to the environment that the pane inherited from its creator. */
  variables: Environment;
  /** Written to the terminal before the program starts. */
  preamble?: string;
}

export interface KeeperRecord {
  keeper: number;
  wez: WezPaneId;
  pid: number;
  running: boolean;
}

/** The start of the names of a pane's files. */
export function baseOf(instance: Instance, pane: Pick<Pane, "id">): string {
  return `${instance.path}/panes/${pane.id}`;
}

/** Oldest first. */
export function recordsOf(instance: Instance, pane: Pane): KeeperRecord[] {
  const lines = (readText(`${baseOf(instance, pane)}.pids`) ?? "").matchAll(/^(\d+) (\d+) (\d+) (run|idle)\n/gm);
  return Array.from(lines, ([, keeper, wez, pid, what]) => ({
    keeper: Number(keeper),
    wez: Number(wez) as WezPaneId,
    pid: Number(pid),
    running: what === "run",
  }));
}

/** A live keeper shows that its pane exists, with no call to WezTerm. */
export function hasKeeper(instance: Instance, pane: Pane): boolean {
  const record = recordsOf(instance, pane).at(-1);
  return record !== undefined && record.wez === pane.wez && findProcess(record.keeper)?.group === record.keeper;
}

/** The pid of the pane's program, or of its last one. */
export function programOf(instance: Instance, pane: Pane): number | undefined {
  return recordsOf(instance, pane).findLast((record) => record.running)?.pid;
}

/** The command line that opens a pane. */
export function keeperCommand(instance: Instance, pane: Pane): string[] {
  const path = `${instance.path}/keeper`;
  if (readText(path) !== script) writeAtomically(path, script);
  // dash drops exported functions and dotted variables. With -p, bash reads no start-up file that the environment names.
  const bash = isExecutable("/bin/bash") ? "/bin/bash" : undefined;
  const shell = bash ? [bash, "-p"] : ["/bin/sh"];
  return [...shell, "-m", path, baseOf(instance, pane), "new", `${shimFolder(instance, {})}/tmux`, ...shell];
}

export function writeJob(instance: Instance, pane: Pane, { argv, cwd, variables, preamble }: Job): void {
  const base = baseOf(instance, pane);
  const entries = Object.entries(variables);
  const settings = entries.filter(([name]) => EXPORTABLE.test(name))
    .map(([name, value]) => value === undefined ? `unset ${name}` : `export ${name}=${quote(value)}`);
  const odd = entries.filter(([name]) => !EXPORTABLE.test(name))
    .sort(([, a], [, b]) => Number(a !== undefined) - Number(b !== undefined))
    .flatMap(([name, value]) => value === undefined ? ["-u", name] : [`${name}=${value}`]);
  // A shell's exec would take a name that starts with a dash for a flag.
  const viaEnv = odd.length > 0 ? ["/usr/bin/env", ...odd] : argv[0].startsWith("-") ? ["/usr/bin/env", "--"] : [];
  privateFolder(`${instance.path}/panes`);
  // The braces make the shell read the whole file before it runs the line that removes it.
  const lines = [
    "{",
    `command -p rm -f ${quote(`${base}.job`)}`,
    ...preamble ? ["command -p stty sane iutf8 2>/dev/null", `printf %s ${quote(preamble)}`] : [],
    `cd ${quote(cwd)} 2>/dev/null || cd 2>/dev/null || cd /`,
    "unset OLDPWD",
    `echo "$PPID $WEZTERM_PANE $$ run" >>${quote(`${base}.pids`)}`,
    ...settings,
    `exec ${quote(...viaEnv, ...argv)}`,
    "}",
  ];
  writeAtomically(`${base}.job`, lines.join("\n") + "\n");
}

/** Has the keeper run the job that was written, ending the program before it. Returns once the job has started. */
export async function startJob(instance: Instance, pane: Pane, previous: number | undefined): Promise<void> {
  const signalled = new Set<number>();
  const stubborn = Date.now() + HANGUP_GRACE;
  const hasStarted = (): boolean => {
    const records = recordsOf(instance, pane);
    const last = records.at(-1);
    if (!last) return false;
    if (records.findLast((record) => record.running)?.pid !== previous) return true;
    const process = findProcess(last.pid);
    // A pid that the keeper is no longer the parent of belongs to someone else.
    if (process?.parent !== last.keeper) return !findProcess(last.keeper);
    if (!last.running) signal(last.pid, "SIGKILL");
    else if (!signalled.has(last.pid)) {
      signalled.add(last.pid);
      hangUpProgram(last, process.foreground);
    } else if (Date.now() > stubborn) {
      if (process.foreground !== last.keeper && process.foreground !== findProcess(Deno.pid)?.group) {
        signal(-process.foreground, "SIGKILL");
      }
      signal(last.pid, "SIGKILL");
    }
    return false;
  };
  const wait = (): Promise<true | undefined> => poll(hasStarted, { timeout: START_TIMEOUT, interval: 2 });
  if (!await (previous === undefined ? wait() : ignoringHangup(wait))) {
    throw new Failure(`the program of pane %${pane.id} did not start within ${START_TIMEOUT / 1000} seconds`);
  }
}

export function hasJob(instance: Instance, pane: Pane): boolean {
  return stat(`${baseOf(instance, pane)}.job`) !== undefined;
}

/** WezTerm hangs up on the keeper alone. A shell has to be told too, or its background jobs would live on. */
export function hangUp(instance: Instance, pane: Pane): void {
  const last = recordsOf(instance, pane).at(-1);
  // With its files gone, the keeper doesn't report the program's end.
  forgetPane(instance, pane);
  if (!last?.running) return;
  const process = findProcess(last.pid);
  if (process?.parent === last.keeper) hangUpProgram(last, process.foreground);
}

/** In tmux the program leads its session, so the system hangs up on its children with it. Here the keeper leads. */
function hangUpProgram({ keeper, pid }: KeeperRecord, foreground: number): void {
  for (const group of new Set([foreground, pid])) {
    if (group === keeper) continue;
    signal(-group, "SIGHUP");
    signal(-group, "SIGCONT");
  }
}

export function forgetPane(instance: Instance, pane: Pane): void {
  for (const suffix of ["job", "pids", "notice", "input"]) remove(`${baseOf(instance, pane)}.${suffix}`);
}
