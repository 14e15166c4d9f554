// Matches a client's regular expressions in a thread of their own. One that backtracks without end would otherwise hold up
// every other tool.
import { Failure } from "../os/failure.ts";

const MATCH_TIMEOUT = 1000;
/** Compiling a pattern can't be interrupted, so its length is limited. */
const MAX_PATTERN = 10_000;

/** It is text and not a module, so that it needs no place of its own in a bundled or compiled program. */
const THREAD = `
  import { createContext, runInContext } from "node:vm";
  const context = createContext({});
  self.onmessage = ({ data: { source, text } }) => {
    try {
      Object.assign(context, { text, pattern: new RegExp(source, "m") });
      self.postMessage({ at: runInContext("text.search(pattern)", context, { timeout: ${MATCH_TIMEOUT} }) });
    } catch (error) {
      self.postMessage({ syntaxError: error.name === "SyntaxError" ? error.message : undefined });
    }
  };
`;

interface Outcome {
  at?: number;
  syntaxError?: string;
}

let thread: Worker | undefined;
/** The thread answers in the order that it was asked. */
const waiting: PromiseWithResolvers<Outcome>[] = [];

function startThread(): Worker {
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(THREAD)}`, { type: "module" });
  worker.onmessage = ({ data }) => waiting.shift()?.resolve(data);
  worker.onerror = (event) => {
    // An error that is left unhandled would end the whole server.
    event.preventDefault();
    thread = undefined;
    for (const each of waiting.splice(0)) each.reject(new Failure(`can't match the pattern: ${event.message}`));
  };
  return worker;
}

/** Where a regular expression first matches, or -1. */
export async function firstMatch(source: string, text: string): Promise<number> {
  if (source.length > MAX_PATTERN) {
    throw new Failure(`the regular expression is too long: the limit is ${MAX_PATTERN} characters`);
  }
  const outcome = Promise.withResolvers<Outcome>();
  thread ??= startThread();
  waiting.push(outcome);
  thread.postMessage({ source, text });
  const { at, syntaxError } = await outcome.promise;
  if (at !== undefined) return at;
  throw new Failure(
    syntaxError ?? `the regular expression is too slow: a match may take ${MATCH_TIMEOUT / 1000} second`,
  );
}
