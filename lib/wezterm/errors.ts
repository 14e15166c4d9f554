import { Failure } from "../os/failure.ts";

/** How long WezTerm may stay silent before a call gives up, in milliseconds. A busy GUI can take many seconds. */
export const ANSWER_TIMEOUT = 60_000;

/** WezTerm has gone, or doesn't answer. */
export class Unreachable extends Failure {}

/** WezTerm is there, but didn't answer in time. What it was asked to do may have been done. */
export class Silent extends Unreachable {
  /** WezTerm had all the time that we give it. */
  readonly isFinal: boolean;

  constructor(request: string, ms: number) {
    super(`WezTerm did not answer ${request} within ${ms / 1000} seconds`);
    this.isFinal = ms >= ANSWER_TIMEOUT;
  }
}

/** WezTerm answered, and said no. */
export class Refused extends Failure {}

/** For `catch`, where a refusal does no harm. WezTerm refuses any request for a pane that has just closed. */
export function unlessRefused(error: unknown): undefined {
  if (!(error instanceof Refused)) throw error;
  return undefined;
}
