import { runInNewContext } from "node:vm";
import { Failure, messageOf } from "../os/failure.ts";

/** A pattern that backtracks without end would stop the whole server. */
const MATCH_TIMEOUT = 1000;

/** Where a client's regular expression first matches, or -1. */
export function firstMatch(source: string, text: string): number {
  const pattern = new RegExp(source, "m");
  try {
    return runInNewContext("text.search(pattern)", { text, pattern }, { timeout: MATCH_TIMEOUT });
  } catch (error) {
    throw new Failure(`the regular expression is too slow to match: ${messageOf(error)}`);
  }
}
