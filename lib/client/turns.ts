// One writer at a time in a pane, among all processes.
import { shortHash } from "../os/bytes.ts";
import { namesIn, remove, stat } from "../os/paths.ts";
import { home } from "../os/users.ts";
import { privateFolder } from "../store/files.ts";
import { tryLock } from "../store/lock.ts";
import type { Client } from "./client.ts";

const UNUSED_FOR = 7 * 86_400_000;

/** Under HOME whatever XDG_STATE_HOME says, so that a program with a bare environment finds the same folder. */
export function homeStateRoot(): string {
  return `${home()}/.local/state/wezterm-tmux-shim`;
}

export function homeStateFolder(name: string): string {
  return privateFolder(`${privateFolder(homeStateRoot())}/${name}`);
}

/** Undefined while another holds the pane for the same purpose. */
export function tryTurn(client: Client, pane: string, purpose: "relay" | "command"): Disposable | undefined {
  const folder = homeStateFolder("turns");
  const terminal = shortHash(client.identity);
  const path = `${folder}/${terminal}-${pane.slice(1)}-${purpose}`;
  if (!stat(path)) {
    for (const name of namesIn(folder).filter((each) => !each.startsWith(terminal))) {
      if (Date.now() - (stat(`${folder}/${name}`)?.mtime?.getTime() ?? 0) < UNUSED_FOR) continue;
      using unheld = tryLock(`${folder}/${name}`);
      if (unheld) remove(`${folder}/${name}`);
    }
  }
  return tryLock(path);
}
