// Which agent, if any, has a pane's keyboard.
import type { PaneInfo } from "../connection/panes.ts";
import { isShell, isWrapper, nameOf, readsTerminal, scriptOf } from "../os/argv.ts";
import { basename } from "../os/paths.ts";
import { argumentsOf, type Process, ProcessTable } from "../os/processes.ts";
import type { Agent } from "./agent.ts";

export interface Presence {
  agent: Agent;
  pane: PaneInfo;
  process: Process;
}

/** What a process could be called. Its arguments are not among them: `less codex-notes.md` is not Codex. */
export function namesOf(argv: readonly string[]): string[] {
  const script = scriptOf(argv);
  const path = script ?? argv[0] ?? "";
  return [
    nameOf(argv),
    ...script === undefined ? [] : [basename(script), `${nameOf(argv)} ${basename(script)}`],
    // Its npm package, and its folder where each version is a file named by its number.
    ...path.match(/.*\/node_modules\/((?:@[^/]+\/)?[^/.][^/]*)\//)?.slice(1) ?? [],
    ...path.match(/([^/]+)\/versions\/[\d.]+$/)?.slice(1) ?? [],
  ];
}

function matches(agent: Agent, names: string[], command: string, title: string): boolean {
  const { match_current_command: byCommand, match_pane_title: byTitle, match_process: byProcess } = agent;
  const isCandidate = byCommand || byTitle
    ? [command, ...names].some((name) => byCommand?.test(name)) || byTitle?.test(title) === true
    : byProcess !== undefined;
  return isCandidate && (!byProcess || names.some((name) => byProcess.test(name)));
}

export function detect(
  agents: Agent[],
  pane: PaneInfo,
  table: ProcessTable = new ProcessTable(),
): Presence | undefined {
  const group = pane.dead || pane.tty === "" ? [] : table.foreground(pane.tty);
  const command = group.length > 0 ? nameOf(argumentsOf(group[0].pid)) : "";
  // Only wrappers are looked through. The child of an editor, or of another agent, doesn't have the keyboard.
  const queue = group.filter((process) => !group.some((other) => other.pid === process.parent));
  for (const process of queue) {
    const argv = argumentsOf(process.pid);
    const names = namesOf(argv);
    if ((isShell(names[0]) && readsTerminal(argv)) || names.includes("claude-wez")) continue;
    const children = group.filter((other) => other.parent === process.pid);
    const agent = agents.find((each) => matches(each, names, command, pane.title));
    if (agent) return { agent, pane, process };
    if (isWrapper(argv)) queue.push(...children);
  }
  return undefined;
}

/** The name of whatever is in front, for a message. */
export function programIn(pane: PaneInfo): string {
  const [leader] = pane.dead || pane.tty === "" ? [] : new ProcessTable().foreground(pane.tty);
  return leader ? nameOf(argumentsOf(leader.pid)) : "nothing that can be seen";
}
