import { addLink, removeLink } from "../install/link.ts";
import { renewModule } from "../install/lua-module.ts";
import type { Client } from "../os/client.ts";
import { out } from "../os/own-client.ts";
import { parseArguments } from "./arguments.ts";
import { LINK, UNLINK } from "./usage/basics.ts";

export function link({ env }: Client, args: string[]): number {
  parseArguments(args, LINK);
  // This is the last step of an upgrade from a release's archive.
  renewModule(env);
  out(`${addLink(env)}\n`);
  return 0;
}

export function unlink({ env }: Client, args: string[]): number {
  parseArguments(args, UNLINK);
  out(`${removeLink(env)}\n`);
  return 0;
}
