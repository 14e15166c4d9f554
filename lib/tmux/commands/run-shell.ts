import { shimFolder } from "../../mux/shim-folder.ts";
import type { Transaction } from "../../mux/transaction.ts";
import { Failure } from "../../os/failure.ts";
import { absolute } from "../../os/paths.ts";
import { sleep } from "../../os/wait.ts";
import { readDouble } from "../format/arithmetic.ts";
import { Shell, type ShellResult } from "../programs/shell.ts";
import type { Call } from "../queue/call.ts";
import { type Command, command } from "../queue/command.ts";
import { compileArgument } from "../queue/compile.ts";

function report(call: Call, text: string, { stdout, status, signal }: ShellResult): void {
  call.write(stdout);
  if (stdout.length > 0 && stdout.at(-1) !== 0x0a) call.write("\n");
  if (signal) call.print(`'${text}' terminated by signal ${signal}`);
  else if (status !== 0) call.print(`'${text}' returned ${status}`);
}

export const runShell: Command = command({
  name: "run-shell",
  alias: "run",
  usage: "[-bCE] [-c start-directory] [-d delay] [-t target-pane] [shell-command]",
  flags: "bd:Ct:Es:c:",
  waits: true,
  args: [0, 1],
  takesBlock: () => true,
  optionalTarget: "pane",
  note: "With `-b` or `-t`, the output that tmux would show in view mode is dropped.",
  async run(context) {
    const { call, tx, flags, args, words, target, expand } = context;
    const delay = readDouble(flags.get("d") ?? "");
    if (delay === undefined || !(Math.abs(delay) < 2 ** 21)) throw new Failure(`invalid delay time: ${flags.get("d")}`);
    const text = typeof words[0] === "string" ? await expand(args[0]) : args[0] ?? "";
    const shell = new Shell(context, flags.has("c") ? absolute(flags.get("c")!, call.client.cwd) : undefined);
    if (flags.has("b")) {
      const action = flags.has("C") ? 'exec "$3" if-shell -F 1 "$2"' : 'exec /bin/sh -c "$2"';
      return shell.start(
        `sleep "$1"; ${action}`,
        `${Math.max(0, delay)}`,
        text,
        `${shimFolder(tx.instance, call.client.env)}/tmux`,
      );
    }
    const hasPane = flags.has("t") && target.pane !== undefined;
    context.afterwards(async () => {
      if (delay > 0) await sleep(delay * 1000, call.client.signal);
      if (text === "") return;
      if (flags.has("C")) return context.runNext(await call.transact((tx) => compileArgument(call, tx, text)));
      const ending = await shell.run(text, flags.has("E"));
      call.status = ending.signal ? 128 + ending.signal : ending.status;
      if (!hasPane) report(call, text, ending);
    });
  },
});

export const ifShell: Command = command({
  name: "if-shell",
  alias: "if",
  usage: "[-bF] [-t target-pane] shell-command command [command]",
  flags: "bFt:",
  waits: true,
  args: [2, 3],
  takesBlock: (position) => position > 0,
  optionalTarget: "pane",
  async run(context) {
    const { call, tx, flags, args, words, expand } = context;
    const condition = await expand(args[0]);
    const runBranch = async (tx: Transaction, holds: boolean): Promise<void> => {
      const branch = words[holds ? 1 : 2];
      if (branch !== undefined) context.runNext(await compileArgument(call, tx, branch));
    };
    if (flags.has("F")) return await runBranch(tx, condition !== "" && condition[0] !== "0");
    const shell = new Shell(context);
    if (flags.has("b")) {
      const script = 'result=; /bin/sh -c "$1" && result=1; exec "$4" if-shell -F "$result" "$2" "$3"';
      return shell.start(script, condition, args[1], args[2] ?? "", `${shimFolder(tx.instance, call.client.env)}/tmux`);
    }
    context.afterwards(async () => {
      const { status } = await shell.run(`exec >/dev/null\n${condition}`);
      await call.transact((tx) => runBranch(tx, status === 0));
    });
  },
});
