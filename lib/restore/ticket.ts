// The last step of resuming an agent, which runs at the prompt of its new shell. Only there is it known what the agent's
// environment would be, once start-up files and hooks such as direnv's have run. `restore` leaves a ticket that says what to
// start, and reads the answer from a file beside it.
import { harmlessLine } from "../agents/text.ts";
import type { Client, Environment } from "../os/client.ts";
import { exec } from "../os/exec.ts";
import { Failure } from "../os/failure.ts";
import { basename, readText, remove, searchPath, which } from "../os/paths.ts";
import { quote } from "../os/quote.ts";
import { ownCommand } from "../os/self.ts";
import { writeAtomically } from "../store/files.ts";
import { type Accounts, changedVariables } from "./accounts.ts";

export const ABOUT_WRAPPERS =
  "A wrapper that sets CLAUDE_WEZ_RESUME_WITH to its own path has its agents resumed through it.";

export interface Ticket {
  title: string;
  /** Names and paths. The first that is found is run. */
  programs: string[];
  args: string[];
  hasLauncher: boolean;
  /** Changes to the shell's environment. An empty value removes the variable. */
  variables: Record<string, string>;
  /** What the shell's environment has to match. */
  accounts?: Accounts & { patterns: string[] };
  /** Why it is not to start, if that is known beforehand. */
  hold?: string;
}

export type Answer = { pid: number } | { hold: string; command: string } | { failure: string };

export function answerPath(ticket: string): string {
  return `${ticket}.answer`;
}

function findProgram(env: Environment, { programs }: Ticket): string | undefined {
  return programs.map((name) => which(name, searchPath(env))).find(Boolean);
}

function argvOf(program: string, { hasLauncher, args }: Ticket): string[] {
  return [...hasLauncher ? [...ownCommand(), "--lead"] : [], program, ...args];
}

/** A ticket's command, as the user would type it in a shell with this environment. */
export function commandLineOf(env: Environment, ticket: Ticket): string {
  const shortest = (path: string): string => which(basename(path), searchPath(env)) === path ? basename(path) : path;
  const program = shortest(findProgram(env, ticket) ?? ticket.programs[0]);
  const [first, ...rest] = program === "claude" && ticket.hasLauncher
    ? [...ownCommand(), ...ticket.args]
    : argvOf(program, ticket);
  const settings = Object.entries(ticket.variables).filter(([name, value]) => (env[name] ?? "") !== value)
    .map(([name, value]) => value ? `${name}=${quote(value)}` : `env -u ${name}`);
  return harmlessLine([...settings, quote(shortest(first), ...rest)].join(" "));
}

async function holdOf(env: Environment, { hold, accounts }: Ticket): Promise<string | undefined> {
  const changed = hold === undefined && accounts ? await changedVariables(accounts, env, accounts.patterns) : [];
  if (changed.length === 0) return hold;
  const verb = changed.length === 1 ? "is not what it was" : "are not what they were";
  return `${changed.join(", ")} ${verb}, so it could use another provider or account`;
}

function noticeOf(title: string, hold: string): string {
  return `\x1b[H\x1b[2J\x1b[1m${harmlessLine(title)} is held\x1b[0m: ${harmlessLine(hold)}.\n\n` +
    "claude-wez restore starts an agent only if it can give it the same limits and account as before.\n" +
    "The command below resumes the conversation. Add what it lacks, then press Enter; Ctrl-C clears it.\n" +
    `${ABOUT_WRAPPERS}\n\n`;
}

/** `claude-wez --resume-ticket PATH`. It becomes the agent, unless that is held. */
export async function useTicket({ env, pid, streams }: Client, [path]: string[]): Promise<number> {
  const text = readText(path ?? "");
  if (text === undefined) throw new Failure("this agent's turn has passed; run claude-wez restore again");
  remove(path);
  const ticket: Ticket = JSON.parse(text);
  const answer = (value: Answer): void => writeAtomically(answerPath(path), JSON.stringify(value));

  const hold = await holdOf(env, ticket);
  if (hold !== undefined) {
    streams.out(noticeOf(ticket.title, hold));
    answer({ hold, command: commandLineOf(env, ticket) });
    return 0;
  }
  const program = findProgram(env, ticket);
  if (program === undefined) {
    const failure = `can't find the program ${ticket.programs[0]}`;
    answer({ failure });
    throw new Failure(failure, 127);
  }
  streams.out(`${commandLineOf(env, ticket)}\n`);
  answer({ pid });
  const changes = Object.entries(ticket.variables).map(([name, value]) => [name, value || undefined]);
  const argv = argvOf(program, ticket);
  return exec(argv[0], argv, { ...env, ...Object.fromEntries(changes) });
}
