import { awaitTurn, joinChannel, lockChannel, signalChannel, unlockChannel } from "../../mux/channels.ts";
import { type Command, command } from "../queue/command.ts";

export const waitFor: Command = command({
  name: "wait-for",
  alias: "wait",
  usage: "[-L|-S|-U] channel",
  flags: "LSU",
  args: [1, 1],
  isLight: () => true,
  async run({ call, mux, flags, args: [name] }) {
    if (flags.has("S")) return signalChannel(mux, name);
    if (flags.has("U") && !flags.has("L")) return unlockChannel(mux, name);
    const waiter = flags.has("L") ? lockChannel(mux, name) : joinChannel(mux, name);
    if (waiter) await call.unlocked(() => awaitTurn(mux.instance, waiter));
  },
});
