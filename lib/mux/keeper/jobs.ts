// Handing a program to a pane's keeper. It is in a private file until it has started, and a named pipe says when.
import { encode } from "../../os/bytes.ts";
import type { Environment } from "../../os/client.ts";
import { Descriptor, isFifo, makeFifo } from "../../os/descriptor.ts";
import { Failure } from "../../os/failure.ts";
import { isExecutable, readText, remove, searchPath, which } from "../../os/paths.ts";
import { quote } from "../../os/quote.ts";
import { poll } from "../../os/wait.ts";
import { privateFolder, requireRoom, writeAtomically } from "../../store/files.ts";
import { type Instance, privatePath } from "../instance.ts";
import { shimFolder } from "../shim-folder.ts";
import { baseOf, type KeeperRecord, type Kept, leadsGroup, recordsOf } from "./records.ts";
import script from "./keeper.sh" with { type: "text" };

/** A machine that is very busy can take seconds to start a shell. */
const START_TIMEOUT = 20_000;
/** The keeper passes a job on in a variable, and Linux allows one 128 KB. tmux itself allows a command 16 KB. */
const MAX_JOB = 120 * 1024;
/** Names that a shell can export. bash keeps some for itself. */
const EXPORTABLE = /^(?!(?:E?UID|PPID|SHELLOPTS|BASHOPTS|BASH_VERSINFO)$)[A-Za-z_]\w*$/;

export interface Job {
  argv: string[];
  cwd: string;
  /** Changes to the environment that the pane inherited from its creator. */
  variables: Environment;
}

/** A job as one line of shell. Fails if it is too long, so make it before changing anything. */
export function jobLine(instance: Instance, pane: Kept, { argv, cwd, variables }: Job): string {
  const entries = Object.entries(variables);
  const settings = entries.filter(([name]) => EXPORTABLE.test(name))
    .map(([name, value]) => value === undefined ? `unset ${name}` : `export ${name}=${quote(value)}`);
  const odd = entries.filter(([name]) => !EXPORTABLE.test(name))
    .sort(([, a], [, b]) => Number(a !== undefined) - Number(b !== undefined))
    .flatMap(([name, value]) => value === undefined ? ["-u", name] : [`${name}=${value}`]);
  // A shell's exec would take a name that starts with a dash for a flag.
  const viaEnv = odd.length > 0 ? ["/usr/bin/env", ...odd] : argv[0].startsWith("-") ? ["/usr/bin/env", "--"] : [];
  const steps = [
    `cd ${quote(cwd)} 2>/dev/null || cd 2>/dev/null || cd /`,
    "unset OLDPWD CLAUDE_WEZ_JOB",
    `echo "$PPID $WEZTERM_PANE $$ run" >>${quote(`${baseOf(instance, pane)}.pids`)}`,
    ...settings,
    `exec ${quote(...viaEnv, ...argv)}`,
  ];
  return asLine(steps.join("; "));
}

/** A script with which a new keeper takes on those of its creator's variables that aren't UTF-8, and so couldn't be passed. */
export function inheritanceScript(env: Environment): string {
  const unpassed = Object.entries(env).filter(([name, value]) =>
    EXPORTABLE.test(name) && value?.isWellFormed() === false
  );
  return unpassed.map(([name, value]) => `export ${name}=${quote(value!)}\n`).join("");
}

/** A line break is always inside single quotes here. The shell makes one for itself, so the script stays on one line. */
function asLine(script: string): string {
  const makeBreak = "cw_break=$(printf '\\n.'); cw_break=${cw_break%.}; ";
  const line = script.includes("\n") ? makeBreak + script.replaceAll("\n", `'"$cw_break"'`) : script;
  if (encode(line).length > MAX_JOB) throw new Failure(`command too long: the limit is ${MAX_JOB / 1024} KB`);
  return `${line}\n`;
}

/** The command line that opens a pane. A pane that `catches` keeps the keys that land in it exactly as they were typed. */
export function keeperCommand(instance: Instance, env: Environment, pane: Kept, catches: boolean): string[] {
  const path = `${instance.path}/keeper.sh`;
  if (readText(path) !== script) writeAtomically(path, script);
  // dash would drop exported functions and dotted variables, so it is only for a machine with no bash.
  const bash = isExecutable("/bin/bash") ? "/bin/bash" : which("bash", searchPath(env));
  const start = bash ? [bash, "--norc", "--noediting", "-p", "-i", "-c", '. "$0"'] : ["/bin/sh"];
  const shim = `${shimFolder(instance, env)}/tmux`;
  return [...start, path, baseOf(instance, pane), catches ? "catch" : "new", shim, start[0]];
}

/** The pipe to a keeper. While it is open the keeper waits for a job. If it closes first, a new pane closes too. */
export class JobPipe implements Disposable {
  readonly #path: string;
  readonly #pipe: Descriptor;

  constructor(readonly instance: Instance, readonly pane: Kept) {
    const path = this.#path = `${baseOf(instance, pane)}.jobs`;
    // A keeper says that it is ready by writing there.
    requireRoom(privateFolder(`${instance.path}/panes`));
    makeFifo(path);
    const pipe = Descriptor.open(path, "both");
    if (!pipe) throw new Failure(`can't open ${path}`);
    this.#pipe = pipe;
  }

  /** Waits until the keeper's records pass a test. False if the keeper ends first, or takes too long. */
  async #until(test: (records: KeeperRecord[]) => boolean): Promise<boolean> {
    const outcome = await poll(() => {
      const records = recordsOf(this.instance, this.pane);
      if (test(records)) return "passed";
      const isGone = records.length > 0 ? !leadsGroup(records[0].keeper) : !isFifo(this.#path);
      return isGone && "gone";
    }, { timeout: START_TIMEOUT, interval: 2 });
    return outcome === "passed";
  }

  /** Whether the keeper has come to wait for a job. */
  untilIdle(): Promise<boolean> {
    return this.#until((records) => records.at(-1)?.running === false);
  }

  /** Has an idle keeper run a job, and says whether the job started. */
  async start(line: string, inheritance: string = ""): Promise<boolean> {
    const runs = (records: KeeperRecord[]): number => records.filter(({ running }) => running).length;
    const before = runs(recordsOf(this.instance, this.pane));
    const file = `${privatePath(this.instance)}/job-${this.pane.id}`;
    try {
      if (inheritance) writeAtomically(`${file}.keep`, inheritance);
      writeAtomically(file, line);
      if (!await this.#pipe.write("\n", START_TIMEOUT)) return false;
      return await this.#until((records) => runs(records) > before);
    } finally {
      for (const path of [file, `${file}.keep`]) remove(path);
    }
  }

  [Symbol.dispose](): void {
    this.#pipe[Symbol.dispose]();
  }
}
