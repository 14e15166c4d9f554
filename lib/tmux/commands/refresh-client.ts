import { MAX_SIDE } from "../../mux/model/sessions.ts";
import type { ControlClient } from "../../mux/model/state.ts";
import { Failure } from "../../os/failure.ts";
import { fitSession, setFlags, targetControl } from "../control/clients.ts";
import { type Command, command } from "../queue/command.ts";

/** `text` is like `%1:pause`. Gives the line that tmux answers with, if there is one. */
function setPaneState({ muted }: ControlClient, text: string): string | undefined {
  const [, id, word] = text.match(/^%(\d+):(on|off|pause|continue)$/) ?? [];
  const pane = Number(id);
  const old = muted[pane];
  if (word === "off" || word === "pause") muted[pane] = word;
  if ((word === "on" && old === "off") || (word === "continue" && old === "pause")) delete muted[pane];
  return old !== muted[pane] && (word === "pause" || word === "continue") ? `%${word} %${pane}` : undefined;
}

/** `text` is `name:what:format`, or a name alone to end that subscription. */
function subscribe(control: ControlClient, text: string): void {
  const [, name, what, format] = text.match(/^([^:]*)(?::([^:]*):(.*))?$/s) ?? [];
  if (name === undefined) return;
  control.subscriptions = control.subscriptions.filter((each) => each.name !== name);
  if (format !== undefined) control.subscriptions.push({ name, what, format });
}

function setSize(control: ControlClient, text: string): void {
  if (/^@\d+:$/.test(text)) return;
  const [, window, ...sides] = text.match(/^(@\d+:)?(\d+)[x,](\d+)/) ?? [];
  if (sides.length === 0) throw new Failure("bad size argument");
  const [width, height] = sides.map(Number);
  if ([width, height].some((side) => side < 1 || side > MAX_SIDE)) throw new Failure("size too small or too big");
  if (!window) control.size = { width, height };
}

export const refreshClient: Command = command({
  name: "refresh-client",
  alias: "refresh",
  usage:
    "[-cDlLRSU] [-A pane:state] [-B name:what:format] [-C XxY] [-f flags] [-r pane:report] [-t target-client] [adjustment]",
  flags: "A:B:cC:Df:r:F:l::LRSt:U",
  args: [0, 1],
  note:
    "`-A`, `-B`, `-C` and `-f` act on a control client, whose size resizes only a detached session. The rest is cosmetic.",
  async run(context) {
    const { call, tx, flags } = context;
    const control = targetControl(context, "t");
    if ((!control || control.terminal) && [..."ABC"].some((flag) => flags.has(flag))) {
      throw new Failure("not a control client");
    }
    if (!control) return;
    for (const text of [...flags.all("F"), ...flags.all("f")]) setFlags(control, text);
    for (const text of flags.all("A")) {
      const line = setPaneState(control, text);
      if (line && control.pid === call.client.pid) call.print(line);
    }
    for (const text of flags.all("B")) subscribe(control, text);
    if (!flags.has("C")) return;
    setSize(control, flags.get("C")!);
    await tx.list();
    await fitSession(tx, control);
  },
});
