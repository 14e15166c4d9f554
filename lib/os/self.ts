import { decode } from "./bytes.ts";
import { headOf } from "./exec.ts";
import { attempt } from "./failure.ts";
import { isMac, libc, stringsAt } from "./libc.ts";
import { basename, dirname, isExecutable, namesIn, stat, withoutDeletedMark } from "./paths.ts";

/** Every copy of this program holds these words, which is how one copy knows another. */
export const MARK = "wezterm-tmux-shim: this file is claude-wez";

/** A script that stands for `tmux` puts this after `claude-wez tmux`, so that it is routed as the link is. */
export const AS_LINK = "--as-link";

/** No real tmux is this large, and no compiled Deno program is smaller. */
const COMPILED_SIZE = 30 * 2 ** 20;
const COMMAND_LINE = "/proc/self/cmdline";

function ownArgv(): string[] | undefined {
  return attempt(() => {
    if (isMac) return stringsAt(libc("_NSGetArgv")());
    const text = Deno.readTextFileSync(COMMAND_LINE);
    return (text.includes("\ufffd") ? decode(Deno.readFileSync(COMMAND_LINE)) : text).split("\0").slice(0, -1);
  });
}

function mainPath(): string | undefined {
  const url = Deno.mainModule;
  return url.startsWith("file://") ? decodeURIComponent(url.slice("file://".length)) : undefined;
}

/** The name that this program was called by. */
async function calledAs(): Promise<string> {
  if (!Deno.build.standalone) return basename(mainPath() ?? "claude-wez");
  return basename(ownArgv()?.[0] ?? (await import("node:process")).argv0);
}

/** The true arguments. Deno's own list lacks a CR at the end of each, and replaces bytes that aren't UTF-8. */
export function ownArguments(): string[] {
  const { args } = Deno;
  const own = ownArgv()?.slice(-args.length);
  const isSame = (arg: string, i: number): boolean => own![i]?.startsWith(arg.split("\ufffd")[0]);
  return own?.length === args.length && args.every(isSame) ? own : args;
}

/** tmux's arguments, if this program was called as `tmux` or as `claude-wez tmux`. */
export async function tmuxArguments(): Promise<string[] | undefined> {
  const args = ownArguments();
  return await calledAs() === "tmux" ? args : args[0] === "tmux" ? args.slice(1) : undefined;
}

/** The file that runs as claude-wez, for one that is named tmux: what it links to, or its hardlink in the same folder. */
function programBehind(tmux: string): string {
  const real = attempt(() => Deno.realPathSync(tmux)) ?? tmux;
  if (basename(real) !== "tmux") return real;
  const folder = dirname(real);
  if (isExecutable(`${folder}/claude-wez`)) return `${folder}/claude-wez`;
  // The user may have given the program another name.
  const others = namesIn(folder).filter((name) => name !== "tmux").map((name) => `${folder}/${name}`);
  return others.find((path) => stat(path)?.ino === stat(real)?.ino) ?? real;
}

/**
 * The installed file that runs this program as claude-wez, whichever name it was called by. An upgrade puts a new file at
 * this path. Undefined if the program is run from its source or from a URL.
 */
export function ownExecutable(): string | undefined {
  const started = Deno.build.standalone ? withoutDeletedMark(Deno.execPath()) : mainPath();
  if (started === undefined || started.endsWith(".ts")) return undefined;
  const path = basename(started) === "tmux" ? programBehind(started) : started;
  return isExecutable(path) ? path : undefined;
}

/** A command that runs this program as `claude-wez`, whatever PATH holds. */
export function ownCommand(): string[] {
  const path = ownExecutable();
  if (path !== undefined) return [path];
  const runtime = withoutDeletedMark(Deno.execPath());
  // A compiled program whose file has been removed has nothing better to offer than where it was.
  return Deno.build.standalone ? [runtime] : [runtime, "run", "-Aq", "--no-config", "--no-lock", Deno.mainModule];
}

/** Whether a file is this program, of any version. An upgrade changes the inode, so the contents decide. */
export function isOwnCopy(path: string): boolean {
  return attempt(() => stat(path)!.size < COMPILED_SIZE ? headOf(path).includes(MARK) : holdsMark(path)) ?? false;
}

function holdsMark(path: string): boolean {
  using file = Deno.openSync(path);
  const buffer = new Uint8Array(1 << 22);
  const decoder = new TextDecoder("latin1");
  // The program's source lies near the end of a compiled binary.
  for (let end = file.statSync().size; end > MARK.length; end -= buffer.length - MARK.length) {
    file.seekSync(Math.max(0, end - buffer.length), Deno.SeekMode.Start);
    if (decoder.decode(buffer.subarray(0, file.readSync(buffer) ?? 0)).includes(MARK)) return true;
  }
  return false;
}
