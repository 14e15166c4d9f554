// tmux gets patterns, widths and times from the C library, so the same library gives the same answers here.
import { decode } from "./bytes.ts";
import { cString, isMac, libc } from "./libc.ts";

const LC_CTYPE = isMac ? 2 : 0;
const FNM_CASEFOLD = 16;
const REG_EXTENDED = 1;
const REG_ICASE = 2;
const GROUPS = 10;

let localeIsSet = false;

function useUtf8(): void {
  localeIsSet ||= ["C.UTF-8", "en_US.UTF-8"].some((name) => libc("setlocale")(LC_CTYPE, cString(name)) !== null);
}

export function matchesGlob(pattern: string, text: string, ignoreCase: boolean = false): boolean {
  useUtf8();
  return libc("fnmatch")(cString(pattern), cString(text), ignoreCase ? FNM_CASEFOLD : 0) === 0;
}

/** Finds a pattern in NUL-terminated bytes. The result holds the start and end of the match and of each group. */
export type Matcher = (bytes: Uint8Array<ArrayBuffer>) => number[] | undefined;

/** Lends `use` a compiled POSIX extended regular expression. The result is undefined if it doesn't compile. */
export function withRegex<T>(pattern: string, ignoreCase: boolean, use: (match: Matcher) => T): T | undefined {
  useUtf8();
  const regex = new Uint8Array(256);
  if (libc("regcomp")(regex, cString(pattern), REG_EXTENDED | (ignoreCase ? REG_ICASE : 0)) !== 0) return undefined;
  const offsets = isMac ? new BigInt64Array(2 * GROUPS) : new Int32Array(2 * GROUPS);
  try {
    return use((bytes) =>
      libc("regexec")(regex, bytes, BigInt(GROUPS), offsets, 0) === 0 ? [...offsets].map(Number) : undefined
    );
  } finally {
    libc("regfree")(regex);
  }
}

/** How many cells a character takes. */
export function characterWidth(character: string): number {
  const code = character.codePointAt(0)!;
  if (code < 0xa0) return code >= 0x20 && code < 0x7f ? 1 : 0;
  useUtf8();
  const width = libc("wcwidth")(code);
  return width < 0 ? 1 : width;
}

export function textWidth(text: string): number {
  let width = 0;
  for (const character of text) width += characterWidth(character);
  return width;
}

export function strftime(format: string, seconds: number): string {
  const time = new Uint8Array(128);
  if (libc("localtime_r")(BigInt64Array.of(BigInt(seconds)), time) === null) return "";
  const source = cString(format);
  const result = new Uint8Array(8192 + 4 * source.length);
  return decode(result.subarray(0, Number(libc("strftime")(result, BigInt(result.length), source, time))));
}
