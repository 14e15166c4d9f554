// Where WezTerm's sockets are. A GUI has one, named for its pid, and a mux server has one, which is `sock` by default.
import type { Environment } from "../os/client.ts";
import { attempt } from "../os/failure.ts";
import { basename, dirname, namesIn, stat } from "../os/paths.ts";
import { home } from "../os/users.ts";

/** Whether anything listens on a socket. A WezTerm that crashed leaves its socket behind. */
export async function isListening(socket: string): Promise<boolean> {
  try {
    (await Deno.connect({ transport: "unix", path: socket })).close();
    return true;
  } catch (error) {
    return !(error instanceof Deno.errors.ConnectionRefused || error instanceof Deno.errors.NotFound);
  }
}

export function isGuiSocket(socket: string): boolean {
  return /^gui-sock-\d+$/.test(basename(socket));
}

function socketFolders(env: Environment): string[] {
  const shared = `${home(env)}/.local/share`;
  const folders = env.XDG_RUNTIME_DIR ? [env.XDG_RUNTIME_DIR, shared] : [shared, `/run/user/${Deno.uid()}`];
  return folders.map((folder) => `${folder}/wezterm`);
}

/** The own socket of a GUI that is attached to a mux server, if that GUI runs on this machine. */
export function socketOfGui(env: Environment, server: string, pid: number): string | undefined {
  return [dirname(server), ...socketFolders(env)].map((folder) => `${folder}/gui-sock-${pid}`).find(stat);
}

/** The sockets of the user's running WezTerms: the GUIs, newest first, and then the mux servers. */
export async function runningSockets(env: Environment): Promise<string[]> {
  for (const folder of socketFolders(env)) {
    const sockets = namesIn(folder).map((name) => `${folder}/${name}`)
      .filter((path) => attempt(() => Deno.lstatSync(path).isSocket) && !basename(path).startsWith("agent."))
      .map((path) => ({ path, time: stat(path)?.mtime?.getTime() ?? 0 }))
      .sort((a, b) => Number(isGuiSocket(b.path)) - Number(isGuiSocket(a.path)) || b.time - a.time);
    const running: string[] = [];
    for (const { path } of sockets) if (await isListening(path)) running.push(path);
    if (running.length > 0) return running;
  }
  return [];
}
