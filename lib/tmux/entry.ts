// Loading this module answers the call and exits, if the program was called as tmux. The installer bundles it apart.
import { ownClient } from "../os/own-client.ts";
import { tmuxArguments } from "../os/self.ts";
import { runShim } from "./shim/shim.ts";

const args = await tmuxArguments();
if (args) Deno.exit(await runShim(ownClient(), args));
