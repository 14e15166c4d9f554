import { shimFolder } from "../../mux/instance.ts";
import { Failure } from "../../os/failure.ts";
import { absolute } from "../../os/paths.ts";
import { sleep } from "../../os/wait.ts";
import { type Command, command } from "../queue/command.ts";
import { readDouble } from "../format/arithmetic.ts";
import { runArgument } from "../queue/queue.ts";
import { Shell } from "../programs/shell.ts";

export const runShell: Command = command({
  name: "run-shell",
  alias: "run",
  usage: "[-bCE] [-c start-directory] [-d delay] [-t target-pane] [shell-command]",
  flags: "bd:Ct:Es:c:",
  args: [0, 1],
  takesBlock: () => true,
  optionalTarget: "pane",
  note: "With `-b` or `-t`, the output that tmux would show in view mode is dropped.",
  async run(context) {
    const { call, mux, flags, args, words, target, expand } = context;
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
        `${shimFolder(mux.instance, call.client.env)}/tmux`,
      );
    }
    if (delay > 0) await call.unlocked(() => sleep(delay * 1000));
    if (text === "") return;
    if (flags.has("C")) return await runArgument(call, text);

    const { stdout, status, signal } = await call.unlocked(() => shell.run(text, flags.has("E")));
    call.status = signal ? 128 + signal : status;
    if (flags.has("t") && target.pane) return;
    call.write(stdout);
    if (stdout.length > 0 && stdout.at(-1) !== 0x0a) call.write("\n");
    if (call.status !== 0) {
      call.print(signal ? `'${text}' terminated by signal ${signal}` : `'${text}' returned ${status}`);
    }
  },
});

export const ifShell: Command = command({
  name: "if-shell",
  alias: "if",
  usage: "[-bF] [-t target-pane] shell-command command [command]",
  flags: "bFt:",
  args: [2, 3],
  takesBlock: (position) => position > 0,
  optionalTarget: "pane",
  async run(context) {
    const { call, mux, flags, args, words, expand } = context;
    const condition = await expand(args[0]);
    let holds = condition !== "" && condition[0] !== "0";
    if (!flags.has("F")) {
      const shell = new Shell(context);
      if (flags.has("b")) {
        const script = '/bin/sh -c "$1" && result=1; exec "$4" if-shell -F "$result" "$2" "$3"';
        return shell.start(
          `result=; ${script}`,
          condition,
          args[1],
          args[2] ?? "",
          `${shimFolder(mux.instance, call.client.env)}/tmux`,
        );
      }
      holds = (await call.unlocked(() => shell.run(`exec >/dev/null\n${condition}`))).status === 0;
    }
    const branch = words[holds ? 1 : 2];
    if (branch !== undefined) await runArgument(call, branch);
  },
});
