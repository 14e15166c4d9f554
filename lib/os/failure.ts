/** An error whose message is meant for the user. It is printed as it stands, with no stack trace. */
export class Failure extends Error {
  /** `status` is what the program exits with. */
  constructor(message: string, readonly status: number = 1) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system's own words for a failed file operation, such as "No such file or directory". */
export function systemReason(error: unknown): string {
  return messageOf(error).replace(/ \(os error \d+\).*$/s, "");
}

/** Whether an error is the system's refusal, such as a full disk's, and so no fault of this program. */
export function isSystemError(error: unknown): error is Error {
  return error instanceof Error && / \(os error \d+\)/.test(error.message);
}

/** Runs something that may fail for reasons that don't matter to the caller. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
