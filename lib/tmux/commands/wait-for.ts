import { awaitTurn, joinChannel, lockChannel, signalChannel, unlockChannel } from "../../mux/channels.ts";
import { type Command, command } from "../queue/command.ts";

export const waitFor: Command = command({
  name: "wait-for",
  alias: "wait",
  usage: "[-L|-S|-U] channel",
  flags: "LSU",
  waits: true,
  args: [1, 1],
  run({ call, tx, flags, args: [name], afterwards }) {
    if (flags.has("S")) return signalChannel(tx, name);
    if (flags.has("U") && !flags.has("L")) return unlockChannel(tx, name);
    const waiter = flags.has("L") ? lockChannel(tx, name) : joinChannel(tx, name);
    if (waiter) afterwards(() => awaitTurn(call.instance, waiter, call.client.signal));
  },
});
