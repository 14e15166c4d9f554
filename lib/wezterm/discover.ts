// Which WezTerm a program means when its environment doesn't say, or names a GUI whose panes are a mux server's.
import type { Client } from "../os/client.ts";
import { ancestry, isOnTty } from "../os/processes.ts";
import { WezTerm } from "./cli.ts";
import { isGuiSocket, runningSockets } from "./sockets.ts";

/** An attached GUI lists the server's panes too, under other ids and with no tty. */
async function ttysAt(client: Client, socket: string): Promise<string[]> {
  const rows = await new WezTerm(socket, client).list().catch(() => []);
  return rows.flatMap((row) => row.tty_name ?? []);
}

/** The mux server that a GUI shows, if the GUI has no panes of its own. Any other socket is given back as it is. */
export async function socketWithPanes(client: Client, socket: string): Promise<string> {
  if (!isGuiSocket(socket)) return socket;
  const servers = (await runningSockets(client.env)).filter((each) => !isGuiSocket(each));
  if (servers.length === 0 || (await ttysAt(client, socket)).length > 0) return socket;
  for (const server of servers) {
    const guis = await new WezTerm(server, client).clients().catch(() => []);
    if (guis.some(({ pid }) => socket.endsWith(`-${pid}`))) return server;
  }
  return socket;
}

/** The WezTerm that the client runs in, or else the newest. */
export async function discoverSocket(client: Client): Promise<string | undefined> {
  const sockets = await runningSockets(client.env);
  if (sockets.length <= 1) return sockets[0];
  const ancestors = ancestry(client.pid);
  for (const socket of sockets) {
    const ttys = await ttysAt(client, socket);
    if (ttys.some((tty) => ancestors.some((process) => isOnTty(process, tty)))) return socket;
  }
  return await socketWithPanes(client, sockets[0]);
}
