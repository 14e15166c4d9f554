// Loading this module answers the call and exits, if the program was called as tmux. The installer bundles it apart.
import { tmuxArguments } from "../os/self.ts";
import { runShim } from "./shim.ts";

const args = await tmuxArguments();
if (args) Deno.exit(await runShim(args));
