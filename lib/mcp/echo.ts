/** The SDK's clients hang up at a message of 10 MB, and an answer may hold the same text twice. */
const MAX_ECHO = 100_000;

/** Text that an answer repeats from its request, such as a command or a bad id, cut short if it is huge. */
export function echo(text: string): string {
  return text.length <= MAX_ECHO ? text : `${text.slice(0, MAX_ECHO).toWellFormed()} ...`;
}
