// Reads the TOML files that people write by hand. The only importer of the TOML parser.
import { legacyHookDecode } from "npm:@exodus/bytes@1.16.0/encoding-lite.js";
import { parse, TomlError } from "npm:smol-toml@1.9.1";
import { Failure, systemReason } from "../os/failure.ts";
import { stat } from "../os/paths.ts";

const MAX_SIZE = 2 ** 20;

/** Parses TOML text. `source` names it in an error, which also gives the line. */
export function parseToml(text: string, source: string): Record<string, unknown> {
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
export function readToml(path: string): Record<string, unknown> {
  // This is the Encoding Standard's "decode", which a browser applies to a page.
  return parseToml(legacyHookDecode(readBytes(path), "utf-8"), path);
}
