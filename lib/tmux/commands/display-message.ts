import { MAX_BUFFER } from "../../mux/buffers.ts";
import { writeToPane } from "../../mux/effects/terminal.ts";
import { addressOf } from "../../mux/model/state.ts";
import { attempt, Failure } from "../../os/failure.ts";
import { controlOf, sizingTerminal, targetControl } from "../control/clients.ts";
import { expandFormat } from "../format/expand.ts";
import { complete } from "../format/scope.ts";
import { lookUp, variableNames } from "../format/variables.ts";
import { isEmptyPane } from "../programs/spawn.ts";
import { readFile } from "../queue/call.ts";
import { type Command, command } from "../queue/command.ts";
import { readNumber, required } from "../syntax/numbers.ts";

const TEMPLATE = "[#S] #I:#W, current pane #P - (%H:%M %d-%b-%y)";

export const displayMessage: Command = command({
  name: "display-message",
  alias: "display",
  usage: "[-aCIlNpv] [-c target-client] [-d delay] [-F format] [-t target-pane] [message]",
  flags: "aCc:d:lINpt:F:v",
  args: [0, 1],
  optionalTarget: "pane",
  prefersCaller: true,
  note: "With no `-t` it answers for the pane that the caller's commands made active, or else for the calling pane. " +
    "There is no status line, so without `-p` it is cosmetic, as are `-C`, `-d`, `-N` and `-v`.",
  async run(context) {
    const { call, tx, flags, args, target, afterwards } = context;
    if (flags.has("I")) {
      if (!target.pane) return;
      if (!isEmptyPane(target.pane)) throw new Failure("pane is not empty");
      const pane = addressOf(target.pane);
      return afterwards(async () => writeToPane(pane, await readFile(call, "-", MAX_BUFFER, "the input")));
    }
    if (flags.has("F") && args.length > 0) throw new Failure("only one of -F or argument must be given");
    if (flags.has("d")) required("delay", readNumber(flags.get("d")!, 0, 2 ** 32 - 1));
    const named = flags.has("c") ? attempt(() => targetControl(context, "c")) : undefined;
    const control = named ?? controlOf(tx.state, call.client.pid) ?? sizingTerminal(tx.state, target.session);
    const scope = { call, tx, ...target, control, extra: { command: "display-message" } };
    if (flags.has("a")) {
      for (const name of [...variableNames(complete(scope)), "command"]) {
        const value = await lookUp(complete(scope), name);
        if (value !== undefined) call.print(`${name}=${value}`);
      }
    } else if (flags.has("p")) {
      const template = args[0] ?? flags.get("F") ?? TEMPLATE;
      call.print(flags.has("l") ? template : await expandFormat(scope, template, true));
    }
  },
});
