// Starting programs in panes. A command is never typed into a shell.
import type { Size } from "../../layout/cell.ts";
import { routingVariables } from "../../mux/instance.ts";
import { hasKeeper, type Job, programOf, startJob, writeJob } from "../../mux/keeper.ts";
import type { Mux } from "../../mux/mux.ts";
import { createPane } from "../../mux/panes.ts";
import { programName } from "../../mux/programs.ts";
import { createWindow, nameWindow } from "../../mux/sessions.ts";
import type { Pane, Place, Session, Window } from "../../mux/state.ts";
import { RESET } from "../../mux/terminal.ts";
import { absolute, basename } from "../../os/paths.ts";
import { discardInput } from "../../os/tty.ts";
import { textAt } from "../options/lookup.ts";
import type { Context } from "../queue/command.ts";
import { parseAssignments, storedVariables } from "./environment.ts";

const POSIX_SHELLS = /^(sh|ash|bash|dash|ksh\d*|mksh|oksh|yash|zsh)$/;
/** The program of an empty pane, which shows only what is written to it. */
const NOTHING = ["/bin/sh", "-c", "trap '' INT QUIT TSTP; stty -echo eof undef; exec cat >/dev/null"];

type Asker = Pick<Context<Partial<Place>>, "call" | "mux" | "flags" | "args" | "expand">;

export function isEmptyPane(pane: Pane): boolean {
  return pane.command?.length === 1 && pane.command[0] === "";
}

/** One word is a shell command. Several are a program and its arguments. None is the shell itself. */
export function argvOf(command: readonly string[], shell: string): string[] {
  // Not a login shell, whose profile would reset PATH.
  if (command.length === 0) return [shell];
  return command.length > 1 ? [...command] : [POSIX_SHELLS.test(basename(shell)) ? shell : "/bin/sh", "-c", command[0]];
}

export function jobFor({ call, mux, flags }: Asker, session: Session, pane: Pane): Job {
  const { state, instance } = mux;
  const shell = textAt(state, { session }, "default-shell");
  const terminal = state.options.server["default-terminal"] as string | undefined;
  const variables = new Map([
    ["CLAUDECODE", undefined],
    ...storedVariables(state, session),
    ...terminal ? [["TERM", terminal] as const] : [],
    ...parseAssignments(flags.all("e")).map(({ name, value }) => [name, value!] as const),
    ...Object.entries(routingVariables(instance, call.client.env, call.serverPid(mux), session.id, pane.id)),
    ["SHELL", shell],
  ]);
  const argv = isEmptyPane(pane) ? NOTHING : argvOf(pane.command ?? [], shell);
  return { argv, cwd: pane.cwd ?? call.client.cwd, variables: Object.fromEntries(variables) };
}

/** The folder that `-c` names. */
export async function startDirectory(
  { call, flags, expand }: Asker,
  place: Partial<Place>,
): Promise<string | undefined> {
  const asked = flags.get("c");
  if (asked === undefined) return undefined;
  const path = await expand(asked, place);
  return path === "" ? call.client.cwd : absolute(path, call.client.cwd);
}

/** A pane for the command in the arguments. It opens when it has a place and the model is applied. */
export function newPane(asker: Asker, session: Session, cwd: string | undefined, command: string[] = asker.args): Pane {
  const { state, instance } = asker.mux;
  const pane = createPane(state, true);
  const standard = textAt(state, { session }, "default-command");
  pane.command = command.length > 0 ? command : standard ? [standard] : undefined;
  pane.cwd = cwd ?? asker.call.client.cwd;
  pane.waiting = true;
  writeJob(instance, pane, jobFor(asker, session, pane));
  return pane;
}

export function newWindow(asker: Asker, session: Session, size: Size, cwd?: string, name?: string): Window {
  const pane = newPane(asker, session, cwd);
  const window = createWindow(asker.mux.state, pane, size);
  if (name !== undefined) nameWindow(window, name);
  else window.name = programName(pane.command?.[0] ?? textAt(asker.mux.state, { session }, "default-shell"));
  return window;
}

/** Replaces a pane's program. The user's own panes have no keeper, so a new pane takes their place and their id. */
export async function respawn(asker: Asker, place: Place): Promise<void> {
  const { call, mux, args } = asker;
  const { session, pane } = place;
  pane.cwd = await startDirectory(asker, { session }) ?? pane.cwd ?? call.programs.directory(pane);
  if (args.length > 0) pane.command = args;
  delete pane.dead;
  const job = jobFor(asker, session, pane);
  if (pane.ours && hasKeeper(mux.instance, pane)) return await restart(mux, pane, job);
  writeJob(mux.instance, pane, job);
  mux.state.closing.push(pane.wez!);
  Object.assign(pane, { replaces: pane.wez, wez: undefined, ours: true, waiting: true, colours: undefined });
}

async function restart(mux: Mux, pane: Pane, job: Job): Promise<void> {
  // The caller may be the program that is about to end.
  await mux.apply();
  const previous = programOf(mux.instance, pane);
  if (pane.tty) discardInput(pane.tty);
  writeJob(mux.instance, pane, { ...job, preamble: RESET });
  await startJob(mux.instance, pane, previous);
}
