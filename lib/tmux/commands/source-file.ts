import { decode } from "../../os/bytes.ts";
import { Failure } from "../../os/failure.ts";
import { glob } from "../../os/paths.ts";
import { type Call, readFile } from "../queue/call.ts";
import { type Command, command, type Invocation, MANY } from "../queue/command.ts";
import { compile, describe, parse } from "../queue/compile.ts";
import type { Flags } from "../syntax/flags.ts";
import { SyntaxFailure } from "../syntax/lexer.ts";
import { findTarget } from "../targets/targets.ts";

const MAX_SIZE = 8 * 2 ** 20;

/** A file with any fault runs none of its commands. */
async function load(call: Call, flags: Flags, path: string): Promise<Invocation[]> {
  const written = decode(await readFile(call, path, MAX_SIZE, path));
  // With CR alone between its lines, a file that starts with a comment would be nothing but that comment.
  const text = written.includes("\n") ? written : written.replaceAll("\r", "\n");
  const invocations = await call.transact(async (tx) => compile(call, tx, await parse(call, tx, text, flags.has("n"))));
  if (flags.has("v")) {
    for (const line of Map.groupBy(invocations, ({ group }) => group).values()) {
      call.print(`${path}:${line[0].line}: ${line.map((each) => describe(each)).join(" ; ")}`);
    }
  }
  return flags.has("n") ? [] : invocations;
}

function pathsOf(call: Call, flags: Flags, pattern: string): string[] {
  // Only the caller's own process can tell whether it has a file such as /dev/fd/63.
  const paths = /^(-$|\/dev\/|\/proc\/self\/)/.test(pattern) ? [pattern] : glob(pattern, call.client.cwd);
  if (paths.length === 0 && !flags.has("q")) call.fail(new Failure(`No such file or directory: ${pattern}`));
  return paths;
}

export const sourceFile: Command = command({
  name: "source-file",
  alias: "source",
  usage: "[-Fnqv] [-t target-pane] path ...",
  flags: "t:Fnqv",
  args: [1, MANY],
  note:
    "CRLF and a BOM are ignored. A `-t` that names nothing is an error. A file that sources itself ends the whole call. `-v` prints a block once, and numbers a command by the line that it ends on.",
  async run({ call, tx, flags, args, expand, afterwards, runNext }) {
    const target = flags.has("t") ? await findTarget(call, tx, flags.get("t"), "pane") : undefined;
    const frame = { ...call.frame, ...target && { current: target.pane.id, pinned: { window: target.window.id } } };
    const patterns: string[] = [];
    for (const arg of args) patterns.push(flags.has("F") ? await expand(arg) : arg);

    afterwards(async () => {
      call.frame = frame;
      const invocations: Invocation[] = [];
      const faults: string[] = [];
      for (const path of patterns.flatMap((pattern) => pathsOf(call, flags, pattern))) {
        try {
          // A failure skips the rest of its line, and no two files share one.
          const first = (invocations.at(-1)?.group ?? -1) + 1;
          for (const each of await load(call, flags, path)) invocations.push({ ...each, group: first + each.group });
        } catch (error) {
          if (!(error instanceof Failure)) throw error;
          if (error instanceof SyntaxFailure) faults.push(`${path}:${error.line}: ${error.message}`);
          else call.fail(error);
        }
      }
      const then = (): void => {
        for (const fault of faults) call.print(fault);
        if (faults.length > 0) call.status = 1;
      };
      runNext(invocations, { frame, isFile: true, then });
    });
  },
});
