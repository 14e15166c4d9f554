// A regular expression that someone else wrote may backtrack for ever, so it is matched under a time limit.
import { Failure } from "./failure.ts";
import { once } from "./once.ts";

type Limiter = <T>(timeout: number, action: () => T) => T | undefined;

/** Only a script can have a limit, but that covers the functions that it calls. This names nothing outside itself. */
function makeLimiter(): Limiter {
  const { createContext, Script } = globalThis.process.getBuiltinModule("node:vm");
  const [script, context] = [new Script("action()"), createContext({})];
  return (timeout, action) => {
    context.action = action;
    try {
      return script.runInContext(context, { timeout });
    } catch {
      return undefined;
    }
  };
}

const limiter = once(makeLimiter);

/** Undefined if the action is stopped. */
export const withTimeLimit: Limiter = (timeout, action) => limiter()(timeout, action);

/** The thread is text and not a module, so that it needs no place of its own in a bundled or compiled program. */
const THREAD = `const withTimeLimit = (${makeLimiter})();
  self.onmessage = ({ data: [timeout, pattern, text] }) => postMessage(withTimeLimit(timeout, () => text.search(pattern)));`;

let thread: Worker | undefined;
/** The thread answers in the order that it was asked. */
const waiting: PromiseWithResolvers<number | undefined>[] = [];

function startThread(): Worker {
  const worker = new Worker(`data:text/javascript,${encodeURIComponent(THREAD)}`, { type: "module" });
  worker.onmessage = ({ data }) => waiting.shift()?.resolve(data ?? undefined);
  worker.onerror = (event) => {
    // An error that is left unhandled would end the whole process.
    event.preventDefault();
    thread = undefined;
    for (const each of waiting.splice(0)) each.reject(new Failure(`can't match the pattern: ${event.message}`));
  };
  return worker;
}

/** `text.search(pattern)` under the same limit, in another thread, so that a slow pattern holds up nothing else. */
export function searchInThread(timeout: number, pattern: RegExp, text: string): Promise<number | undefined> {
  const answer = Promise.withResolvers<number | undefined>();
  thread ??= startThread();
  waiting.push(answer);
  thread.postMessage([timeout, pattern, text]);
  return answer.promise;
}
