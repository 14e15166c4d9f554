// The program, when it is claude-wez. Anything that isn't one of its own subcommands is Claude Code's.
import { claudesArguments } from "../launcher/arguments.ts";
import type { Client } from "../os/client.ts";
import { out, reportFailure } from "../os/own-client.ts";
import { VERSION } from "../version.ts";
import { helpOf } from "./usage/usage.ts";

type Subcommand = (client: Client, args: string[]) => number | Promise<number>;

const SUBCOMMANDS = new Map<string, () => Promise<Subcommand>>([
  ["setup", async () => (await import("./setup.ts")).setup],
  ["exec", async () => (await import("./exec.ts")).execCommand],
  ["shellenv", async () => (await import("./shellenv.ts")).shellenv],
  ["inbox", async () => (await import("./inbox.ts")).inbox],
  ["lua", async () => (await import("./lua.ts")).lua],
  ["relay", async () => (await import("./relay.ts")).relay],
  ["restore", async () => (await import("./restore.ts")).restore],
  ["serve-mcp", async () => (await import("./serve-mcp.ts")).serveMcp],
  ["checkup", async () => (await import("./checkup.ts")).checkup],
  ["--lead", async () => (await import("../launcher/launch.ts")).launchProgram],
  ["--resume-ticket", async () => (await import("../restore/ticket.ts")).useTicket],
  ["--watch", async () => (await import("./watch.ts")).watch],
  ["--server", async () => (await import("./server.ts")).runServer],
  ["completions", async () => (await import("./completions.ts")).completions],
  ["--complete", async () => (await import("./completions.ts")).complete],
  ["link", async () => (await import("./link.ts")).link],
  ["unlink", async () => (await import("./link.ts")).unlink],
]);

export async function runProgram(client: Client, args: string[]): Promise<number> {
  try {
    if (args[0] === "--help" || args[0] === "-h" || args[0] === "--version") {
      out(`claude-wez ${VERSION}\n`);
      if (args[0] !== "--version") out(`\n${helpOf((await import("./usage/program.ts")).PROGRAM)}`);
      return 0;
    }
    const load = SUBCOMMANDS.get(args[0]);
    if (load) return await (await load())(client, args.slice(1));
    return await (await import("../launcher/launch.ts")).launch(client, claudesArguments(args));
  } catch (error) {
    return reportFailure(error);
  }
}

/** The first arguments that are not Claude Code's. */
export const OWN_WORDS: string[] = ["--help", "-h", "--version", ...SUBCOMMANDS.keys()];
