// One writer at a time in a pane, among all processes.
import { shortHash } from "../os/bytes.ts";
import type { Environment } from "../os/client.ts";
import { namesIn, remove, stat } from "../os/paths.ts";
import { home } from "../os/users.ts";
import { privateFolder } from "../store/files.ts";
import { tryLock } from "../store/lock.ts";
import type { Connection } from "./connection.ts";

const UNUSED_FOR = 7 * 86_400_000;

/** Under HOME whatever XDG_STATE_HOME says, so that a program with a bare environment finds the same folder. */
export function homeStateRoot(env: Environment): string {
  return `${home(env)}/.local/state/wezterm-tmux-shim`;
}

export function homeStateFolder(env: Environment, name: string): string {
  return privateFolder(`${privateFolder(homeStateRoot(env))}/${name}`);
}

/** Undefined while another holds the same subject, such as a pane's id, for the same purpose. */
export function tryTurn(
  connection: Connection,
  subject: string,
  purpose: "relay" | "command" | "name",
): Disposable | undefined {
  const folder = homeStateFolder(connection.client.env, "turns");
  const terminal = shortHash(connection.identity);
  const path = `${folder}/${terminal}-${subject.replace(/^%/, "")}-${purpose}`;
  if (!stat(path)) {
    for (const name of namesIn(folder).filter((each) => !each.startsWith(terminal))) {
      if (Date.now() - (stat(`${folder}/${name}`)?.mtime?.getTime() ?? 0) < UNUSED_FOR) continue;
      using unheld = tryLock(`${folder}/${name}`);
      if (unheld) remove(`${folder}/${name}`);
    }
  }
  return tryLock(path);
}
