// Which agent, if any, has a pane's keyboard.
import type { PaneInfo } from "../connection/panes.ts";
import { isShell, isWrapper, nameOf, readsTerminal, scriptOf } from "../os/argv.ts";
import { invocationOf } from "../os/invocation.ts";
import { basename } from "../os/paths.ts";
import { type Process, ProcessTable } from "../os/processes.ts";
import type { Agent } from "./kind.ts";
import { type Teammate, teammateOf } from "./claude-code.ts";

const VERSION = /^\d+\.\d+\.\d+$/;

export interface Presence<Pane extends PaneInfo = PaneInfo> {
  agent: Agent;
  pane: Pane;
  process: Process;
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

function matches(agent: Agent, names: string[], command: string, title: string): boolean {
  const { match_current_command: byCommand, match_pane_title: byTitle, match_process: byProcess } = agent;
  const isCandidate = byCommand || byTitle
    ? byCommand?.test(command, ...names) || byTitle?.test(title)
    : byProcess !== undefined;
  return isCandidate === true && (!byProcess || byProcess.test(...names));
}

/** Whether a process with these names could be an agent, in a pane with the right title. */
export function mayBeAgent(agents: Agent[], names: string[]): boolean {
  return agents.some(({ match_current_command: byCommand, match_pane_title: byTitle, match_process: byProcess }) =>
    byProcess ? byProcess.test(...names) : byTitle !== undefined || byCommand?.test(...names)
  );
}

/** A shell at its prompt, or this program. */
export function showsNoAgent(argv: readonly string[], names: string[]): boolean {
  return (isShell(names[0]) && readsTerminal(argv)) || names.includes("claude-wez");
}

/** The kind of agent that the user has said a command such as ssh shows, in lower case. */
export function hintOf(pid: number): string | undefined {
  return invocationOf(pid)?.env.CLAUDE_WEZ_AGENT?.toLowerCase() || undefined;
}

function foregroundOf(pane: PaneInfo, table: ProcessTable): Process[] {
  return pane.dead || pane.tty === "" ? [] : table.foreground(pane.tty);
}

/** Pass one `table` when asking about several panes. */
export function detect<Pane extends PaneInfo>(
  agents: Agent[],
  pane: Pane,
  table: ProcessTable = new ProcessTable(),
): Presence<Pane> | undefined {
  const group = foregroundOf(pane, table);
  const command = group.length > 0 ? nameOf(table.arguments(group[0].pid)) : "";
  // Only wrappers are looked through. The child of an editor, or of another agent, doesn't have the keyboard.
  const queue = group.filter((process) => !group.some((other) => other.pid === process.parent));
  for (const process of queue) {
    const argv = table.arguments(process.pid);
    const names = namesOfProcess(process.pid, table);
    if (showsNoAgent(argv, names)) continue;
    const agent = agents.find((each) => matches(each, names, command, pane.title));
    if (agent) {
      const teammate = agent.entry.publishes === "claude-code" ? teammateOf(argv) : undefined;
      return { agent, pane, process, teammate };
    }
    if (isWrapper(argv)) queue.push(...group.filter((other) => other.parent === process.pid));
  }
  for (const process of queue) {
    const argv = table.arguments(process.pid);
    const hint = showsNoAgent(argv, namesOf(argv)) ? undefined : hintOf(process.pid);
    const agent = agents.find(({ name }) => name.toLowerCase() === hint);
    if (agent) return { agent, pane, process, isHinted: true };
  }
  return undefined;
}

/** The name of whatever is in front, for a message. */
export function programIn(pane: PaneInfo, table: ProcessTable = new ProcessTable()): string {
  const [leader] = foregroundOf(pane, table);
  return leader ? nameOf(table.arguments(leader.pid)) : "nothing that can be seen";
}
