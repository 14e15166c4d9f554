// Installs claude-wez, from a checkout or from a URL: deno run -A install.ts [--prefix DIR] [--no-tmux] [--compile]
import { install } from "./lib/cli/install.ts";
import { ownClient } from "./lib/os/own-client.ts";

Deno.exit(await install(ownClient(), Deno.args, import.meta.resolve("./main.ts")));
