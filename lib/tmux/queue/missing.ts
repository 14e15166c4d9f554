// Calls that asked for something that isn't there. `checkup` shows those that we don't support, so that a user sees at
// once when a new version of a client needs something new.
import type { Instance } from "../../mux/instance.ts";
import { type Environment, withoutEnvironment } from "../../os/client.ts";
import { attempt, Failure } from "../../os/failure.ts";
import { dirname, readText } from "../../os/paths.ts";
import { writeAtomically } from "../../store/files.ts";

/** The latest of this many different messages are kept. */
const KEPT = 50;

export class Unsupported extends Failure {
  constructor(what: string, why: string) {
    super(`${what} is not supported on WezTerm: ${why}`);
  }
}

export class NoSuchTarget extends Failure {}

export interface MissingCall {
  message: string;
  count: number;
  last: string;
}

export function missingPath(root: string): string {
  return `${root}/unsupported.json`;
}

export function missingCalls(root: string): MissingCall[] {
  const calls = attempt(() => JSON.parse(readText(missingPath(root))!).calls);
  return Array.isArray(calls) ? calls.filter((call) => typeof call?.message === "string") : [];
}

export function remember(instance: Instance, env: Environment, text: string): void {
  const root = dirname(instance.path);
  const message = withoutEnvironment(env, [text])[0].slice(0, 200);
  const calls = missingCalls(root);
  const count = (calls.find((call) => call.message === message)?.count ?? 0) + 1;
  const kept = [...calls.filter((call) => call.message !== message), {
    message,
    count,
    last: new Date().toISOString(),
  }];
  attempt(() => writeAtomically(missingPath(root), JSON.stringify({ version: 1, calls: kept.slice(-KEPT) })));
}
