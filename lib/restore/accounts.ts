// The variables that choose an agent's provider or account. Only their names and salted hashes are stored.
import { encode } from "../os/bytes.ts";
import { type Environment, withVariables } from "../os/client.ts";
import { matchesGlob } from "../os/text.ts";

/** Every agent keeps its login under HOME, and any can be sent through a gateway. */
const COMMON_PATTERNS = ["HOME", "HTTPS_PROXY", "https_proxy"];

export interface Accounts {
  salt: string;
  /** By the variables' names. */
  hashes: Record<string, string>;
}

/** `patterns` are an entry's `account_variables`. An empty variable counts as unset. */
export async function accountsOf(
  env: Environment,
  patterns: string[],
  salt: string = crypto.randomUUID(),
): Promise<Accounts> {
  const hashes: Record<string, string> = {};
  for (const [name, value] of Object.entries(withVariables(env))) {
    if (value === "" || ![...COMMON_PATTERNS, ...patterns].some((pattern) => matchesGlob(pattern, name))) continue;
    const digest = await crypto.subtle.digest("SHA-256", encode(`${salt} ${name}=${value}`));
    hashes[name] = new Uint8Array(digest).toHex();
  }
  return { salt, hashes };
}

/** The names of the variables that an environment sets otherwise, or lacks, or has in addition. */
export async function changedVariables(saved: Accounts, env: Environment, patterns: string[]): Promise<string[]> {
  const { hashes } = await accountsOf(env, [...patterns, ...Object.keys(saved.hashes)], saved.salt);
  const names = Object.keys({ ...saved.hashes, ...hashes });
  return names.filter((name) => hashes[name] !== saved.hashes[name]).sort();
}

/** The saved variables that an environment has with the same values. */
export async function sameVariables(saved: Accounts, env: Environment): Promise<Environment> {
  const changed = await changedVariables(saved, env, []);
  const same = Object.keys(saved.hashes).filter((name) => !changed.includes(name));
  return Object.fromEntries(same.map((name) => [name, env[name]]));
}
