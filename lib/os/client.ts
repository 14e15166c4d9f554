// Who is calling. An entry point makes a client, and everything below it learns about the caller from that alone, since
// the server answers many callers in one process.

/** A process's variables. Bytes that aren't UTF-8 are held as bytes.ts describes. */
export type Environment = Readonly<Record<string, string | undefined>>;

/** A caller's standard streams. */
export interface Streams {
  out(data: string | Uint8Array): void;
  err(data: string | Uint8Array): void;
  /** Standard input. Callers leave it open, so it is read only when a command asks for it. */
  input(): ReadableStream<Uint8Array>;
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
}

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

/** Where it finds no `node`, Deno puts a folder with a stand-in on PATH. That is no part of the caller's environment. */
export function withoutNodeStandIn(env: Environment): Environment {
  if (env.DENO_NODE_SHIM_ACTIVE === undefined) return env;
  const folders = env.PATH?.split(":").filter((folder) => !folder.endsWith("/node_compat_bin")) ?? [];
  return withVariables(env, {
    DENO_NODE_SHIM_ACTIVE: undefined,
    PATH: folders.length > 0 ? folders.join(":") : undefined,
  });
}
