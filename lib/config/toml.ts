// Reads the TOML files that people write by hand. The only importer of the TOML parser.
import { legacyHookDecode } from "npm:@exodus/bytes@1.16.0/encoding-lite.js";
import { parse, TomlError } from "npm:smol-toml@1.9.1";
import { stateRoot } from "../mux/instance.ts";
import { shortHash } from "../os/bytes.ts";
import type { Environment } from "../os/client.ts";
import { attempt, Failure, systemReason } from "../os/failure.ts";
import { readText, remove, stat } from "../os/paths.ts";
import { writeAtomically } from "../store/files.ts";

const MAX_SIZE = 2 ** 20;

export type Table = Record<string, unknown>;

/** Parses TOML text. `source` names it in an error, which also gives the line. */
export function parseToml(text: string, source: string): Table {
  try {
    // The parser would keep the carriage returns inside a string of several lines.
    return parse(text.replaceAll("\r\n", "\n"));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new Failure(`${source}: line ${error.line}: ${error.message.split("\n")[0]}`);
  }
}

function readBytes(path: string): Uint8Array {
  const info = stat(path);
  if (info && info.size > MAX_SIZE) throw new Failure(`${path} is too large: the limit is 1 MB`);
  try {
    return Deno.readFileSync(path);
  } catch (error) {
    throw new Failure(`can't read ${path}: ${systemReason(error)}`);
  }
}

/** Reads a file of up to 1 MB, in UTF-8 or in the encoding that its byte order mark names. Every error names the file. */
export function readToml(path: string): Table {
  // This is the Encoding Standard's "decode", which a browser applies to a page.
  return parseToml(legacyHookDecode(readBytes(path), "utf-8"), path);
}

function goodCopyOf(env: Environment, path: string): string {
  return `${stateRoot(env)}/last-good-${shortHash(path)}`;
}

/** What a file held when it last had no fault. */
export function lastGood(env: Environment, path: string): Table | undefined {
  return attempt(() => JSON.parse(readText(goodCopyOf(env, path))!));
}

/** Settings that were never written are not kept, so that a first file with a fault is treated with caution. */
export function keepAsGood(env: Environment, path: string, table: Table): void {
  const [copy, text] = [goodCopyOf(env, path), JSON.stringify(table)];
  if (text === "{}") remove(copy);
  else if (text !== readText(copy) && stat(stateRoot(env))) attempt(() => writeAtomically(copy, text));
}
