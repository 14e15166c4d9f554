import { decode } from "../../os/bytes.ts";
import { Failure } from "../../os/failure.ts";
import { glob } from "../../os/paths.ts";
import type { Call } from "../queue/call.ts";
import { type Command, command, MANY } from "../queue/command.ts";
import { compile, describe, type Invocation, parse } from "../queue/compile.ts";
import { readFile } from "../queue/files.ts";
import { Fatal, runAll } from "../queue/queue.ts";
import type { Flags } from "../syntax/flags.ts";
import { SyntaxFailure } from "../syntax/lexer.ts";

/** tmux's own limit. */
const MAX_NESTING = 50;
const MAX_SIZE = 8 * 2 ** 20;

/** A file with any fault runs none of its commands. */
async function load(call: Call, flags: Flags, path: string): Promise<Invocation[]> {
  const written = decode(await readFile(call, path, MAX_SIZE, path));
  // With CR alone between its lines, a file that starts with a comment would be nothing but that comment.
  const text = written.includes("\n") ? written : written.replaceAll("\r", "\n");
  const mux = await call.open();
  const invocations = await compile(call, mux, await parse(call, mux, text, flags.has("n")));
  if (flags.has("v")) {
    for (const line of Map.groupBy(invocations, ({ group }) => group).values()) {
      call.print(`${path}:${line[0].line}: ${line.map(describe).join(" ; ")}`);
    }
  }
  return flags.has("n") ? [] : invocations;
}

export const sourceFile: Command = command({
  name: "source-file",
  alias: "source",
  usage: "[-Fnqv] [-t target-pane] path ...",
  flags: "t:Fnqv",
  args: [1, MANY],
  optionalTarget: "pane",
  note:
    "CRLF and a BOM are ignored. A file that sources itself ends the whole call. `-v` prints a block once, and numbers a command by the line that it ends on.",
  async run({ call, flags, args, expand }) {
    // Ending the whole call keeps a file that sources itself twice from taking 2^50 steps.
    if (call.files >= MAX_NESTING) throw new Fatal("too many nested files");
    const paths: string[] = [];
    for (const arg of args) {
      const pattern = flags.has("F") ? await expand(arg) : arg;
      const matches = pattern === "-" ? ["-"] : glob(pattern, call.client.cwd);
      if (matches.length === 0 && !flags.has("q")) call.fail(`No such file or directory: ${pattern}`);
      paths.push(...matches);
    }
    const lists: Invocation[][] = [];
    const faults: string[] = [];
    for (const path of paths) {
      try {
        lists.push(await load(call, flags, path));
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        if (error instanceof SyntaxFailure) faults.push(`${path}:${error.line}: ${error.message}`);
        else call.fail(error.message);
      }
    }
    call.files++;
    for (const invocations of lists) await runAll(call, invocations);
    call.files--;
    for (const fault of faults) call.print(fault);
    if (faults.length > 0) call.status = 1;
  },
});
