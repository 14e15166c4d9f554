import type { Environment } from "../os/client.ts";
import { namesIn, stat } from "../os/paths.ts";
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

/** The socket of the user's running WezTerm, for a program whose environment names none. The newest GUI wins. */
export async function discoverSocket(env: Environment): Promise<string | undefined> {
  const runtime = env.XDG_RUNTIME_DIR;
  const folders = [`${home(env)}/.local/share`, `/run/user/${Deno.uid()}`];
  for (const folder of runtime ? [runtime, folders[0]] : folders) {
    const sockets = namesIn(`${folder}/wezterm`).filter((name) => /^(gui-sock-\d+|sock)$/.test(name))
      .map((name) => ({ gui: name !== "sock", path: `${folder}/wezterm/${name}` }))
      .map((socket) => ({ ...socket, time: stat(socket.path)?.mtime?.getTime() ?? 0 }))
      .sort((a, b) => Number(b.gui) - Number(a.gui) || b.time - a.time);
    for (const { path } of sockets) if (await isListening(path)) return path;
  }
  return undefined;
}
