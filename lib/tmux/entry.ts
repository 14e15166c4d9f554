// Loading this module answers the call and exits, if the program was called as tmux. The installer bundles it apart.
import { ownClient } from "../os/own-client.ts";
import { AS_LINK, ownArguments, tmuxArguments } from "../os/self.ts";
import { routedToOwnPane } from "./shim/routing.ts";
import { runShim } from "./shim/shim.ts";

const args = await tmuxArguments();
if (args) {
  const client = ownClient();
  const words = args[0] === AS_LINK ? args.slice(1) : args;
  const isAskedByName = words === args && ownArguments().length > args.length;
  Deno.exit(await runShim(isAskedByName ? { ...client, env: await routedToOwnPane(client) } : client, words));
}
