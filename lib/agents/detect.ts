// Which agent, if any, has a pane's keyboard.
import type { PaneInfo } from "../connection/panes.ts";
import { isShell, nameOf, readsTerminal, scriptOf } from "../os/argv.ts";
import { attempt } from "../os/failure.ts";
import { invocationOf } from "../os/invocation.ts";
import { basename } from "../os/paths.ts";
import type { Process, ProcessTable } from "../os/processes.ts";
import { type Teammate, teammateOf } from "./claude-code.ts";
import type { Kind } from "./kind.ts";
import { SlowPattern } from "./pattern.ts";

const VERSION = /^\d+\.\d+\.\d+$/;

/** What an editor starts, with `:!` for one, is not what its pane is for. */
const EDITORS = /^([gmn]?vim?(\.\w+|diff)?|view|emacs.*|nano|hx|helix|kak|micro|less|man)$/;
const HINT = "CLAUDE_WEZ_AGENT";

/** An agent's process in a pane. */
export interface Detected {
  kind: Kind;
  process: Process;
  /** The foreground process group of the pane, and the agent's arguments, when it was found. */
  group: number;
  argv: string[];
  teammate?: Teammate;
  /** The process is not the agent, but a program such as ssh that the user has said shows one. */
  isHinted?: boolean;
}

/** What a process could be called. Its arguments are not among them: `less codex-notes.md` is not Codex. */
export function namesOf(argv: readonly string[]): string[] {
  const script = scriptOf(argv);
  const path = script ?? argv[0] ?? "";
  return [
    nameOf(argv),
    ...script === undefined ? [] : [basename(script), `${nameOf(argv)} ${basename(script)}`],
    // nix runs a program from a wrapper that has its name, and renames the program itself.
    ...basename(path).match(/^\.(.+)-(?:un)?wrapped_*$/)?.slice(1) ?? [],
    // Its npm package, and its folder where each version is a file named by its number.
    ...path.match(/.*\/node_modules\/((?:@[^/]+\/)?[^/.][^/]*)\//)?.slice(1) ?? [],
    ...path.match(/([^/]+)\/versions\/[\d.]+$/)?.slice(1) ?? [],
  ];
}

/** A program that calls itself by its version number still has its name in its file's path. */
function namesOfProcess(pid: number, table: ProcessTable): string[] {
  const names = namesOf(table.arguments(pid));
  const executable = VERSION.test(names[0]) ? table.executable(pid) : undefined;
  return executable === undefined ? names : [...names, ...namesOf([executable])];
}

function matches(kind: Kind, names: string[], command: string, title: string): boolean {
  const { match_current_command: byCommand, match_pane_title: byTitle, match_process: byProcess } = kind;
  const isCandidate = byCommand || byTitle
    ? byCommand?.test(command, ...names) || byTitle?.test(title)
    : byProcess !== undefined;
  return isCandidate === true && (!byProcess || byProcess.test(...names));
}

/** Whether a process with these names could be an agent, in a pane with the right title. */
export function mayBeAgent(kinds: Kind[], names: string[]): boolean {
  return kinds.some(({ match_current_command: byCommand, match_pane_title: byTitle, match_process: byProcess }) =>
    attempt(() => byProcess ? byProcess.test(...names) : byTitle !== undefined || byCommand?.test(...names))
  );
}

/** A shell at its prompt, or this program. */
export function showsNoAgent(argv: readonly string[], names: string[]): boolean {
  return (isShell(names[0]) && readsTerminal(argv)) || names.includes("claude-wez");
}

/**
 * The kind of agent that the user has said a command such as ssh shows, in lower case. macOS hides the environment of
 * Apple's own programs, so the assignment also counts among the arguments.
 */
export function hintOf(pid: number, argv: readonly string[]): string | undefined {
  const inArguments = argv.join(" ").match(new RegExp(`\\b${HINT}=([^\\s;'"]+)`))?.[1];
  return (invocationOf(pid)?.env[HINT] || inArguments)?.toLowerCase();
}

function foregroundOf(pane: PaneInfo, table: ProcessTable): Process[] {
  return pane.dead || pane.tty === "" ? [] : table.foreground(pane.tty);
}

/** A kind whose pattern is too slow is passed over, and named in `faults`. */
export function detect(
  kinds: Kind[],
  pane: PaneInfo,
  table: ProcessTable,
  faults: string[] = [],
): Detected | undefined {
  const front = foregroundOf(pane, table);
  if (front.length === 0) return undefined;
  const [{ group, terminal, pid: leader }] = front;
  const isIt = (kind: Kind, names: string[]): boolean => {
    try {
      return matches(kind, names, nameOf(table.arguments(leader)), pane.title);
    } catch (error) {
      if (!(error instanceof SlowPattern)) throw error;
      faults.push(error.message);
      return false;
    }
  };

  // Any program may be a wrapper. Its child has the keyboard if it reads the same terminal, and is no background job.
  const roots = front.filter((process) => !front.some((other) => other.pid === process.parent));
  const queue = [...roots];
  let hinted: Detected | undefined;
  for (const process of queue) {
    const argv = table.arguments(process.pid);
    const names = namesOfProcess(process.pid, table);
    if (showsNoAgent(argv, names)) continue;
    const kind = kinds.find((each) => isIt(each, names));
    if (kind && (roots.includes(process) || table.mayRead(process.pid, pane.tty))) {
      return {
        kind,
        process,
        group,
        argv,
        teammate: kind.entry.publishes === "claude-code" ? teammateOf(argv) : undefined,
      };
    }
    const hint = hintOf(process.pid, argv);
    const shown = kinds.find(({ name }) => name.toLowerCase() === hint);
    hinted ??= shown && { kind: shown, process, group, argv, isHinted: true };
    if (kind || EDITORS.test(names[0])) continue;
    const children = table.all().filter(({ parent }) => parent === process.pid);
    queue.push(...children.filter((child) => child.group === group || child.terminal !== terminal));
  }
  return hinted;
}

/** Whether an agent that was found has neither left the foreground nor become another program. */
export function isStillInFront({ process: { pid }, group, argv, isHinted }: Detected, table: ProcessTable): boolean {
  // The agent itself may yet appear under a wrapper that has the hint.
  return !isHinted && table.find(group)?.foreground === group && table.arguments(pid).join() === argv.join();
}

/** The name of whatever is in front, for a message. */
export function programIn(pane: PaneInfo, table: ProcessTable): string {
  const [leader] = foregroundOf(pane, table);
  return leader ? nameOf(table.arguments(leader.pid)) : "nothing that can be seen";
}
