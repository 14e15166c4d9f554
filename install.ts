// Installs claude-wez, from a checkout or from a URL: deno run -A install.ts [--prefix DIR] [--no-tmux]
import { install } from "./lib/cli/install.ts";

Deno.exit(await install(Deno.args, import.meta.resolve("./main.ts")));
