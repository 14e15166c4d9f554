// Numbers in arguments, with tmux's words for what is wrong with them.
import { Failure } from "../../os/failure.ts";

export const INT_MAX = 2147483647;

/** The number, or why the text isn't one in the range. */
export function readNumber(text: string, min: number, max: number): number | string {
  if (!/^\s*[+-]?\d+$/.test(text)) return "invalid";
  const value = Number(text) + 0;
  return value < min ? "too small" : value > max ? "too large" : value;
}

/** A number of cells, or a percentage of `whole`. */
export function readSize(text: string, min: number, max: number, whole: number): number | string {
  if (!text.endsWith("%")) return readNumber(text, min, max);
  const percent = readNumber(text.slice(0, -1), 0, 100);
  return typeof percent === "string" ? percent : readNumber(`${Math.floor(whole * percent / 100)}`, min, max);
}

/** Fails with the reason, after the name of what the number was for. */
export function required(what: string, result: number | string): number {
  if (typeof result === "string") throw new Failure(`${what} ${result}`);
  return result;
}

export function optional(result: number | string): number | undefined {
  return typeof result === "string" ? undefined : result;
}
