// `claude-wez lua`: prints WezTerm's module, or installs it.
import { MODULE, MODULE_LINE, modulePath, writeModule } from "../install/lua-module.ts";
import type { Client } from "../os/client.ts";
import { out } from "../os/own-client.ts";
import { parseArguments } from "./arguments.ts";
import { LUA } from "./usage/inbox.ts";

export function lua({ env }: Client, args: string[]): number {
  const { flags } = parseArguments(args, LUA);
  if (flags.install) writeModule(env);
  const advice = `Add this line to wezterm.lua, just before \`return config\`:\n\n${MODULE_LINE}\n`;
  out(flags.install ? `Installed ${modulePath(env)}\n${advice}` : MODULE);
  return 0;
}
