import type { Environment } from "./client.ts";
import { attempt, Failure } from "./failure.ts";
import { cString, isMac, libc } from "./libc.ts";

// Offsets in struct passwd.
const NAME = 0;
const HOME = isMac ? 48 : 32;
const SHELL = HOME + 8;

function field(entry: Deno.PointerValue, offset: number): string | undefined {
  const text = entry && new Deno.UnsafePointerView(entry).getPointer(offset);
  return text ? Deno.UnsafePointerView.getCString(text) : undefined;
}

export function userName(): string {
  return field(libc("getpwuid")(Deno.uid()!), NAME) ?? "";
}

export function loginShell(): string {
  return field(libc("getpwuid")(Deno.uid()!), SHELL) ?? "";
}

export function homeOf(user: string): string | undefined {
  return field(libc("getpwnam")(cString(user)), HOME);
}

export function home(env: Environment): string {
  const path = env.HOME || field(libc("getpwuid")(Deno.uid()!), HOME);
  if (!path) throw new Failure("HOME is not set");
  return path;
}

/** An XDG base folder. The specification says to ignore a relative path. */
export function xdgFolder(env: Environment, variable: string, underHome: string): string {
  const path = env[variable];
  return path?.startsWith("/") ? path.replace(/(.)\/+$/, "$1") : `${home(env)}/${underHome}`;
}

/** The home folder with its links resolved, as it stands in a process's directory. */
export function realHome(env: Environment): string {
  return attempt(() => Deno.realPathSync(home(env))) ?? home(env);
}
