import { nameWindow, renameSession as rename } from "../../mux/model/sessions.ts";
import { Failure } from "../../os/failure.ts";
import { type Command, command } from "../queue/command.ts";
import { visible } from "../syntax/escape.ts";
import { sessionName } from "../targets/names.ts";

export const renameSession: Command = command({
  name: "rename-session",
  alias: "rename",
  usage: "[-t target-session] new-name",
  flags: "t:",
  args: [1, 1],
  target: "session",
  async run({ tx, args, target: { session }, expand }) {
    const name = sessionName(await expand(args[0]));
    if (tx.state.sessions.some((each) => each !== session && each.name === name)) {
      throw new Failure(`duplicate session: ${name}`);
    }
    rename(tx.state, session, name);
    // A hidden session's workspace is named after the session.
    if (await tx.workspaces.isPutAway(session)) session.becoming = "detached";
  },
});

export const renameWindow: Command = command({
  name: "rename-window",
  alias: "renamew",
  usage: "[-t target-window] new-name",
  flags: "t:",
  args: [1, 1],
  target: "window",
  run: async ({ args, target, expand }) => nameWindow(target.window, visible(await expand(args[0]))),
});
