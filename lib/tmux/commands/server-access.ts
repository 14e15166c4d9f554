import { userName } from "../../os/users.ts";
import { type Command, command } from "../queue/command.ts";
import { Unsupported } from "../queue/missing.ts";

export const serverAccess: Command = command({
  name: "server-access",
  usage: "[-adlrw] [-t target-pane] [user]",
  flags: "adlrt:w",
  args: [0, 1],
  note: "`-l` lists you. Letting another user in is unsupported, since the state is private.",
  run({ call, flags }) {
    if (!flags.has("l")) throw new Unsupported("server-access", "only the user who runs WezTerm can reach it");
    // tmux never lists root.
    if (Deno.uid() !== 0) call.print(`${userName()} (W)`);
  },
});
