// Starting programs in panes. A command is never typed into a shell.
import type { Size } from "../../layout/cell.ts";
import { restart } from "../../mux/effects/respawn.ts";
import { hangUp } from "../../mux/keeper/ending.ts";
import { type Job, jobLine } from "../../mux/keeper/jobs.ts";
import { hasKeeper } from "../../mux/keeper/records.ts";
import { createPane } from "../../mux/model/panes.ts";
import { createWindow, nameWindow } from "../../mux/model/sessions.ts";
import { addressOf, type Pane, type Place, placeOfPane, type Session, type Window } from "../../mux/model/state.ts";
import { programName } from "../../mux/programs.ts";
import { routingVariables } from "../../mux/shim-folder.ts";
import type { Environment } from "../../os/client.ts";
import { absolute, basename } from "../../os/paths.ts";
import { textAt } from "../options/lookup.ts";
import type { Context } from "../queue/command.ts";
import { parseAssignments, storedVariables } from "./environment.ts";

const POSIX_SHELLS = /^(sh|ash|bash|dash|ksh\d*|mksh|oksh|yash|zsh)$/;
/** The program of an empty pane, which shows only what is written to it. */
const NOTHING = ["/bin/sh", "-c", "trap '' INT QUIT TSTP; stty -echo eof undef; exec cat >/dev/null"];

/** The variables that a new pane doesn't get from its creator. */
export const NOT_INHERITED: Environment = {
  CLAUDECODE: undefined,
  // With this, a Claude Code in the new pane would take itself for a nested one, and keep no transcript.
  CLAUDE_CODE_CHILD_SESSION: undefined,
  // A pane that a hook or a job opens is no part of that.
  CLAUDE_WEZ_HOOK_DEPTH: undefined,
  CLAUDE_WEZ_JOB_SINCE: undefined,
};

type Spawner = Pick<Context<Partial<Place>>, "call" | "tx" | "flags" | "args" | "expand" | "afterwards">;

export function isEmptyPane(pane: Pane): boolean {
  return pane.command?.length === 1 && pane.command[0] === "";
}

/** One word is a shell command. Several are a program and its arguments. None is the shell itself. */
function argvOf(command: readonly string[], shell: string): string[] {
  // Not a login shell, whose profile would reset PATH.
  if (command.length === 0) return [shell];
  return command.length > 1 ? [...command] : [POSIX_SHELLS.test(basename(shell)) ? shell : "/bin/sh", "-c", command[0]];
}

export function jobFor({ call, tx, flags }: Spawner, session: Session, pane: Pane): Job {
  const { state, instance } = tx;
  const shell = textAt(tx, { session }, "default-shell");
  const terminal = state.options.server["default-terminal"] as string | undefined;
  const variables = new Map([
    ...Object.entries(NOT_INHERITED),
    ...storedVariables(state, session),
    ...terminal ? [["TERM", terminal] as const] : [],
    ...parseAssignments(flags.all("e")).map(({ name, value }) => [name, value!] as const),
    ...Object.entries(routingVariables(instance, call.client.env, call.serverPid, session.id, pane.id)),
    ["SHELL", shell],
  ]);
  const argv = isEmptyPane(pane) ? NOTHING : argvOf(pane.command ?? [], shell);
  return { argv, cwd: pane.cwd ?? call.client.cwd, variables: Object.fromEntries(variables) };
}

/** The folder that `-c` names. */
export async function startDirectory(
  { call, flags, expand }: Spawner,
  place: Partial<Place>,
): Promise<string | undefined> {
  const asked = flags.get("c");
  if (asked === undefined) return undefined;
  const path = await expand(asked, place);
  return path === "" ? call.client.cwd : absolute(path, call.client.cwd);
}

/** A pane for the command in the arguments. It opens when it has a place and the model is applied. */
export function newPane(
  spawner: Spawner,
  session: Session,
  cwd: string | undefined,
  command: string[] = spawner.args,
): Pane {
  const { tx } = spawner;
  const pane = createPane(tx.state, true);
  const standard = textAt(tx, { session }, "default-command");
  pane.command = command.length > 0 ? command : standard ? [standard] : undefined;
  pane.cwd = cwd ?? spawner.call.client.cwd;
  tx.start(pane, jobFor(spawner, session, pane));
  spawner.call.started.set(pane.id, "opened");
  return pane;
}

export function newWindow(spawner: Spawner, session: Session, size: Size, cwd?: string, name?: string): Window {
  const pane = newPane(spawner, session, cwd);
  const window = createWindow(spawner.tx.state, pane, size);
  if (name !== undefined) nameWindow(window, name);
  else window.name = programName(pane.command?.[0] ?? textAt(spawner.tx, { session }, "default-shell"));
  return window;
}

/** Replaces a pane's program. The user's own panes have no keeper, so a new pane takes their place and their id. */
export async function respawn(spawner: Spawner, place: Place): Promise<void> {
  const { call, tx, args } = spawner;
  const { session, pane } = place;
  pane.cwd = await startDirectory(spawner, { session }) ?? pane.cwd ?? await call.programs.directory(pane);
  if (args.length > 0) pane.command = args;
  const job = jobFor(spawner, session, pane);
  if (pane.ours && hasKeeper(tx.instance, pane)) {
    const line = jobLine(tx.instance, pane, job);
    const address = addressOf(pane);
    // The pane counts as dead until its program has started, and may be marked so meanwhile by the last one's end.
    return spawner.afterwards(async () => {
      call.started.set(address.id, "respawned");
      await restart(call.instance, call.client, address, line);
      await call.transact(({ state }) => void delete placeOfPane(state, address.id)?.pane.dead);
    });
  }
  tx.start(pane, job);
  call.started.set(pane.id, "opened");
  tx.state.closing.push(pane.wez!);
  Object.assign(pane, { replaces: pane.wez, wez: undefined, ours: true, colours: undefined, dead: undefined });
  // A keeper that was killed has left files under the same id.
  await hangUp(tx.instance, pane);
}
