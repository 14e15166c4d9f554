// Who is calling. An entry point makes a client, and everything below it learns about the caller from that alone, since
// the server answers many callers in one process.

/** Shorter values, such as "1" and "xterm", are in too many texts by chance to be secrets. */
const SHORTEST_SECRET = 8;

/** A process's variables. Bytes that aren't UTF-8 are held as bytes.ts describes. */
export type Environment = Readonly<Record<string, string | undefined>>;

/** A caller's standard streams. */
export interface Streams {
  out(data: string | Uint8Array): void;
  err(data: string | Uint8Array): void;
  /** Standard input. Callers leave it open, so it is read only when a command asks for it. */
  input(): ReadableStream<Uint8Array>;
}

/** The process of a caller whose commands the server runs. It does what only it can. */
export interface Remote {
  /** Aborts the client's signal at once if the process has gone. Otherwise that is noticed a moment later. */
  check(): void;
  /** Resolves once the process has taken all the output so far. */
  flush(): Promise<void>;
  /** From now on a hang-up ends the process. Until then it is ignored, so that a call can close its own pane. */
  allowHangup(): void;
  /** Opens a file as the process sees it, so `/dev/fd/3` is its own. */
  readFile(path: string, limit: number, what: string): Promise<Uint8Array>;
  writeFile(path: string, bytes: Uint8Array, append: boolean): Promise<void>;
}

export interface Client {
  readonly env: Environment;
  /** The working directory as the shell spells it, with its symbolic links. */
  readonly cwd: string;
  readonly pid: number;
  readonly parent: number;
  readonly streams: Streams;
  /** Aborted when the caller has gone, or has cancelled the call. */
  readonly signal: AbortSignal;
  /** Missing if the caller is this process. */
  readonly remote?: Remote;
}

/** For a client that has nobody to print to. */
export const NO_STREAMS: Streams = { out: () => {}, err: () => {}, input: () => ReadableStream.from<Uint8Array>([]) };

/** An environment with some changes. An undefined value removes the variable. */
export function withVariables(env: Environment, changes: Environment = {}): Record<string, string> {
  const entries = Object.entries({ ...env, ...changes });
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => entry[1] !== undefined));
}

/** Reads `NAME=VALUE` texts. Where a name comes twice the first counts, as it does for getenv. */
export function parseEnvironment(entries: readonly string[]): Record<string, string> {
  const env: Record<string, string> = Object.create(null);
  for (const entry of entries) {
    const at = entry.indexOf("=");
    if (at > 0) env[entry.slice(0, at)] ??= entry.slice(at + 1);
  }
  return env;
}

/**
 * Some texts with each inherited value replaced by its variable's name. Callers copy their environment into commands, API
 * keys and all, and logs outlive WezTerm.
 */
export function withoutEnvironment(env: Environment, texts: readonly string[]): string[] {
  // The longest value goes first, since one may hold another.
  const variables = Object.entries(withVariables(env))
    .filter(([, value]) => value.length >= SHORTEST_SECRET)
    .sort(([, a], [, b]) => b.length - a.length);
  return texts.map((text) => variables.reduce((rest, [name, value]) => rest.split(value).join(`\${${name}}`), text));
}
