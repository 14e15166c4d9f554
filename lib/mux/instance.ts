// One folder of state for each run of WezTerm. A path beside it stands where tmux has its socket's.
import { shortHash } from "../os/bytes.ts";
import type { Environment } from "../os/client.ts";
import { attempt } from "../os/failure.ts";
import { basename, dirname, isLink, namesIn, readText, remove, stat } from "../os/paths.ts";
import { executableOf } from "../os/processes.ts";
import { ownSite, type Site } from "../os/site.ts";
import { xdgFolder } from "../os/users.ts";
import { linkAtomically, privateFolder, writeAtomically } from "../store/files.ts";
import { Unreachable } from "../wezterm/errors.ts";
import type { Shortcuts } from "../wezterm/shortcuts.ts";
import { isListening } from "../wezterm/sockets.ts";
import { markersOf } from "./markers.ts";

const INSTANCE_PATH = /\/wezterm-tmux-shim\/[0-9a-f]{8}-\d+$/;
/** `$TMUX` and `-S` may name an instance with this, or by its folder's own path. */
const SOCKET_SUFFIX = ".sock";

export interface Instance {
  path: string;
  socket: string;
  /** Only a process that lives long gains by these. */
  shortcuts?: Shortcuts;
  /** Set only in the server, which is told of its own changes in this way. */
  server?: { pid: number; changed(): void };
}

export function stateRoot(env: Environment): string {
  return `${xdgFolder(env, "XDG_STATE_HOME", ".local/state")}/wezterm-tmux-shim`;
}

export function isInstancePath(path: string): boolean {
  return INSTANCE_PATH.test(path);
}

/** A mux server reuses its socket's path, so the socket's time tells its runs apart. */
function nameFor(socket: string | undefined): string | undefined {
  const info = socket ? stat(socket) : undefined;
  return info && `${shortHash(socket!)}-${info.mtime?.getTime() ?? 0}`;
}

function create(path: string, socket: string): Instance {
  privateFolder(dirname(path));
  privateFolder(path);
  if (!stat(`${path}/site`)) attempt(() => writeAtomically(`${path}/site`, JSON.stringify(ownSite())));
  if (readText(`${path}/socket`) !== socket) writeAtomically(`${path}/socket`, socket);
  if (!stat(socketPathOf({ path }))) linkToDeadSocket({ path, socket });
  return { path, socket };
}

/**
 * Scripts test that the path in `$TMUX` is a socket. Nobody listens on ours, so real tmux replaces it. It is a link, which
 * tells it from real tmux's, and lets the socket be beside WezTerm's if the instance's path is too long for one.
 */
function linkToDeadSocket(instance: Instance): void {
  const make = (folder: string): boolean => {
    const draft = `${folder}/${Math.random().toString(36).slice(2, 6)}`;
    // Closing a listener removes its path, so the socket is given another first.
    using _listener = Deno.listen({ transport: "unix", path: draft });
    Deno.renameSync(draft, `${folder}/claude-wez-unheard`);
    linkAtomically(socketPathOf(instance), `${folder}/claude-wez-unheard`);
    return true;
  };
  [instance.path, dirname(instance.socket)].some((folder) => attempt(() => make(folder)));
}

/** The instance that `$TMUX` or `-S` names, if its WezTerm is still the one that made it. */
export function instanceAt(path: string, env: Environment = {}): Instance {
  const isItsSocket = (socket: string | undefined): boolean => nameFor(socket) === basename(path);
  const socket = [env.WEZTERM_UNIX_SOCKET].find(isItsSocket) ??
    [readText(`${path}/socket`)].find(isItsSocket);
  if (!socket) throw new Unreachable(`no server running on ${path}`);
  return create(path, socket);
}

/** Where the instance of the WezTerm at a socket is, or will be. */
export function instancePathFor(socket: string, env: Environment): string | undefined {
  const name = nameFor(socket);
  return name && `${stateRoot(env)}/${name}`;
}

/** The instance of the WezTerm at a socket. It is made if this is its first use. */
export function instanceFor(socket: string, env: Environment): Instance {
  const path = instancePathFor(socket, env);
  if (!path) throw new Unreachable(`no server running on ${socket}`);
  // A program with a bare environment doesn't know XDG_STATE_HOME. A note beside the socket leads it to the same ids.
  const note = `${dirname(socket)}/claude-wez-${shortHash(socket)}`;
  if (env.XDG_STATE_HOME) {
    if (readText(note) !== path) attempt(() => writeAtomically(note, path));
  } else if (!stat(path) && stat(note)?.uid === Deno.uid()) {
    const noted = readText(note) ?? "";
    if (basename(noted) === basename(path) && stat(noted)) return create(noted, socket);
  }
  return create(path, socket);
}

/** Whether the WezTerm that an instance was made for is still there. */
export async function isRunning({ path, socket }: Instance): Promise<boolean> {
  return nameFor(socket) === basename(path) && await isListening(socket);
}

/** The socket of a WezTerm on another host, or in another container, can't be seen from here, and so proves nothing. */
async function isKnownToHaveEnded(instance: Instance): Promise<boolean> {
  const here = ownSite();
  const there: Site = attempt(() => JSON.parse(readText(`${instance.path}/site`)!)) ?? here;
  if (there.host !== here.host) return false;
  if (there.boot && here.boot && there.boot !== here.boot) return true;
  return there.mounts === here.mounts && !await isRunning(instance);
}

/** Removes the state of every WezTerm that has ended. */
export async function clearDeadInstances(live: Instance): Promise<void> {
  const root = dirname(live.path);
  for (const name of namesIn(root)) {
    const path = `${root}/${name}`;
    // Real tmux leaves its socket behind when it ends.
    const isOrphan = name.endsWith(SOCKET_SUFFIX) && !stat(path.slice(0, -SOCKET_SUFFIX.length));
    if (isOrphan && !await isListening(path)) remove(path);
    if (path === live.path || !isInstancePath(path)) continue;
    const socket = readText(`${path}/socket`);
    const isBeingMade = socket === undefined && Date.now() - (stat(path)?.mtime?.getTime() ?? 0) < 60_000;
    if (isBeingMade || (socket !== undefined && !await isKnownToHaveEnded({ path, socket }))) continue;
    removeInstance(path);
  }
}

/** The folder for all that may hold a key: the state, buffers, and text on its way to a pane or a pipe. */
export function privatePath({ path }: Pick<Instance, "path">): string {
  return `${path}/private`;
}

/**
 * Makes that folder. It is a link into `$XDG_RUNTIME_DIR`, which is in memory, if WezTerm's socket is there. Logging out
 * empties that, and a WezTerm whose socket is elsewhere may go on running.
 */
export function makePrivateFolder(instance: Instance, { XDG_RUNTIME_DIR: runtime }: Environment): void {
  const path = privatePath(instance);
  const linked = attempt(() => Deno.readLinkSync(path));
  const holdsSocket = runtime?.startsWith("/") &&
    attempt(() => Deno.realPathSync(instance.socket).startsWith(`${Deno.realPathSync(runtime)}/`));
  if (linked || stat(path) || !runtime || !holdsSocket) return void privateFolder(linked ?? path);
  const name = `claude-wez-${shortHash(instance.path)}`;
  const inMemory = stat(runtime)?.uid === Deno.uid() && attempt(() => privateFolder(`${runtime}/${name}`));
  if (inMemory) linkAtomically(path, inMemory);
  else privateFolder(path);
}

/** Deletes all that is kept for a WezTerm. */
export function removeInstance(path: string): void {
  markersOf(path, {})?.free();
  const linked = attempt(() => Deno.readLinkSync(privatePath({ path })));
  if (linked && basename(linked).startsWith("claude-wez-")) remove(linked);
  if (isLink(socketPathOf({ path }))) remove(socketPathOf({ path }));
  remove(path);
}

/** What `$TMUX` and `#{socket_path}` name. Real tmux, called by its path, may start a server of its own there. */
export function socketPathOf({ path }: Pick<Instance, "path">): string {
  return path + SOCKET_SUFFIX;
}

/** The instance's folder, if a socket's path is one of ours. Any other is given back as it is. */
export function resolveSocketPath(socket: string, env: Environment): string {
  const path = socket.slice(0, -SOCKET_SUFFIX.length);
  if (!socket.endsWith(SOCKET_SUFFIX) || !isInstancePath(path)) return socket;
  if (!stat(socket) || isLink(socket)) return path;
  // Real tmux has a server there. It gives its panes the same path with its own pid, and it may outlive WezTerm.
  const pid = env.TMUX?.startsWith(`${socket},`) ? Number(env.TMUX.split(",").at(-2)) : undefined;
  const isInside = pid !== undefined &&
    (env.TERM_PROGRAM === "tmux" || basename(executableOf(pid) ?? "").startsWith("tmux"));
  return isInside || !stat(path) ? socket : path;
}

/** The parts of `$TMUX`. `path` is the instance's folder if the variable is ours, and otherwise real tmux's socket. */
export function tmuxVariable(env: Environment): { path: string; pid?: number; session?: number } | undefined {
  const value = env.TMUX;
  if (!value) return undefined;
  const match = value.match(/^(.*),(\d+),(-?\d+)$/s);
  const path = resolveSocketPath(match ? match[1] : value.split(",")[0], env);
  return match ? { path, pid: Number(match[2]), session: Number(match[3]) } : { path };
}
