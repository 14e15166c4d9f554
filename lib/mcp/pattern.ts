// A client's regular expressions.
import { Failure, messageOf } from "../os/failure.ts";
import { withTimeLimit } from "../os/time-limit.ts";

const MATCH_TIMEOUT = 1000;
/** Compiling a pattern can't be interrupted, so its length is limited. */
const MAX_PATTERN = 10_000;

function compile(source: string): RegExp {
  try {
    return new RegExp(source, "m");
  } catch (error) {
    throw new Failure(messageOf(error));
  }
}

/** Where a regular expression first matches, or -1. */
export function firstMatch(source: string, text: string): number {
  if (source.length > MAX_PATTERN) {
    throw new Failure(`the regular expression is too long: the limit is ${MAX_PATTERN} characters`);
  }
  const pattern = compile(source);
  const at = withTimeLimit(MATCH_TIMEOUT, () => text.search(pattern));
  if (at !== undefined) return at;
  throw new Failure(`the regular expression is too slow: a match may take ${MATCH_TIMEOUT / 1000} second`);
}
