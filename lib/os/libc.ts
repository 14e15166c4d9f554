import { decode, encode } from "./bytes.ts";
import type { Environment } from "./client.ts";

export const isMac: boolean = Deno.build.os === "darwin";

// Nothing here passes variadic arguments, which FFI gets wrong on macOS arm64.
const SYMBOLS = {
  _NSGetEnviron: { parameters: [], result: "pointer" },
  _NSGetArgv: { parameters: [], result: "pointer" },
  access: { parameters: ["buffer", "i32"], result: "i32" },
  cfmakeraw: { parameters: ["buffer"], result: "void" },
  close: { parameters: ["i32"], result: "i32" },
  execve: { parameters: ["buffer", "buffer", "buffer"], result: "i32" },
  fcntl: { parameters: ["i32", "i32"], result: "i32" },
  fnmatch: { parameters: ["buffer", "buffer", "i32"], result: "i32" },
  gethostuuid: { parameters: ["buffer", "buffer"], result: "i32" },
  getpgid: { parameters: ["i32"], result: "i32" },
  getpwnam: { parameters: ["buffer"], result: "pointer" },
  getpwuid: { parameters: ["u32"], result: "pointer" },
  ioctl: { parameters: ["i32", "usize"], result: "i32" },
  kill: { parameters: ["i32", "i32"], result: "i32" },
  localtime_r: { parameters: ["buffer", "buffer"], result: "pointer" },
  mkfifo: { parameters: ["buffer", "u32"], result: "i32" },
  open: { parameters: ["buffer", "i32"], result: "i32" },
  poll: { parameters: ["buffer", "usize", "i32"], result: "i32" },
  proc_pidinfo: { parameters: ["i32", "i32", "u64", "buffer", "i32"], result: "i32" },
  read: { parameters: ["i32", "buffer", "usize"], result: "isize" },
  regcomp: { parameters: ["buffer", "buffer", "i32"], result: "i32" },
  regexec: { parameters: ["buffer", "buffer", "usize", "buffer", "i32"], result: "i32" },
  regfree: { parameters: ["buffer"], result: "void" },
  sandbox_check: { parameters: ["i32", "pointer", "i32"], result: "i32" },
  select: { parameters: ["i32", "buffer", "pointer", "pointer", "buffer"], result: "i32" },
  setlocale: { parameters: ["i32", "buffer"], result: "pointer" },
  shmat: { parameters: ["i32", "pointer", "i32"], result: "pointer" },
  shmctl: { parameters: ["i32", "i32", "pointer"], result: "i32" },
  shmdt: { parameters: ["pointer"], result: "i32" },
  signal: { parameters: ["i32", "usize"], result: "usize" },
  strftime: { parameters: ["buffer", "usize", "buffer", "buffer"], result: "usize" },
  strlen: { parameters: ["pointer"], result: "usize" },
  sysctl: { parameters: ["buffer", "u32", "buffer", "buffer", "pointer", "usize"], result: "i32" },
  tcflow: { parameters: ["i32", "i32"], result: "i32" },
  tcflush: { parameters: ["i32", "i32"], result: "i32" },
  tcgetattr: { parameters: ["i32", "buffer"], result: "i32" },
  tcsetattr: { parameters: ["i32", "i32", "buffer"], result: "i32" },
  ttyname: { parameters: ["i32"], result: "pointer" },
  usleep: { parameters: ["u32"], result: "i32", nonblocking: true },
  wcwidth: { parameters: ["i32"], result: "i32" },
  write: { parameters: ["i32", "buffer", "usize"], result: "isize" },
  writeInThread: { name: "write", parameters: ["i32", "buffer", "usize"], result: "isize", nonblocking: true },
} as const;

type Name = keyof typeof SYMBOLS;
type Functions = Deno.DynamicLibrary<typeof SYMBOLS>["symbols"];

const loaded: Partial<Functions> = {};

/** One function of the C library. Each is bound on first use, since binding them all would slow every start. */
export function libc<N extends Name>(name: N): Functions[N] {
  const path = isMac ? "/usr/lib/libSystem.B.dylib" : "libc.so.6";
  return (loaded[name] ??= Deno.dlopen(path, { [name]: SYMBOLS[name] }).symbols[name] as Functions[N]) as Functions[N];
}

let isRehearsing = false;

/** macOS's ways of working can be chosen on Linux, so that the tests run them there too. The choice holds for the whole process. */
export function chooseSystem(env: Environment): void {
  isRehearsing = env.CLAUDE_WEZ_SYSTEM === "macos";
}

/** Whether to read the process table and to size input as on macOS. The C library's own layouts follow `isMac`. */
export function worksAsMac(): boolean {
  return isMac || isRehearsing;
}

export function cString(text: string): Uint8Array<ArrayBuffer> {
  return encode(text + "\0");
}

/** The strings of a C variable such as argv, given the variable's address. */
export function stringsAt(variable: Deno.PointerValue): string[] {
  const list = new Deno.UnsafePointerView(new Deno.UnsafePointerView(variable!).getPointer()!);
  const strings: string[] = [];
  for (let text = list.getPointer(); text !== null; text = list.getPointer(8 * strings.length)) {
    const bytes = new Uint8Array(Number(libc("strlen")(text)));
    new Deno.UnsafePointerView(text).copyInto(bytes);
    strings.push(decode(bytes));
  }
  return strings;
}
