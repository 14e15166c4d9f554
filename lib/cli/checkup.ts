// `claude-wez checkup`: what is set up, what is wrong, and how to mend it.
import { harmless } from "../agents/text.ts";
import type { Client } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { out } from "../os/own-client.ts";
import { VERSION } from "../version.ts";
import { parseArguments, printJson } from "./arguments.ts";
import { checkClaude, checkSettings } from "./checks/claude.ts";
import { type Finding, problem } from "./checks/finding.ts";
import { checkLua } from "./checks/lua.ts";
import { checkPanePath, checkTmux } from "./checks/path.ts";
import { checkAgents, checkCommand, checkServer } from "./checks/server.ts";
import { checkConfig, checkRegistry, checkState, checkUnsupported } from "./checks/stored.ts";
import { checkWezTerm } from "./checks/wezterm.ts";
import { CHECKUP } from "./usage/basics.ts";

const CHECKS: Record<string, (client: Client) => Finding[] | Promise<Finding[]>> = {
  "wezterm": checkWezTerm,
  "server": checkServer,
  "agents": checkAgents,
  "command": checkCommand,
  "claude": checkClaude,
  "settings": checkSettings,
  "tmux": checkTmux,
  "pane-path": checkPanePath,
  "state": checkState,
  "config": checkConfig,
  "lua": checkLua,
  "registry": checkRegistry,
  "unsupported": checkUnsupported,
};

async function runCheck(client: Client, check: string): Promise<(Finding & { check: string })[]> {
  try {
    return (await CHECKS[check](client)).map((finding) => ({ check, ...finding }));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return [{ check, ...problem(error.message, "put that right, and run claude-wez checkup again") }];
  }
}

export async function checkup(client: Client, args: string[]): Promise<number> {
  const { flags } = parseArguments(args, CHECKUP);
  const checks = (await Promise.all(Object.keys(CHECKS).map((check) => runCheck(client, check)))).flat();
  const problems = checks.filter(({ status }) => status === "problem").length;
  if (flags.json) printJson({ ok: problems === 0, version: VERSION, checks });
  else {
    for (const { check, status, detail, mend } of checks) {
      out(
        harmless(`${status.padEnd(8)}${check.padEnd(13)}${detail}\n${mend ? `${"mend: ".padStart(21)}${mend}\n` : ""}`),
      );
    }
    out(problems === 0 ? "\nNo problems.\n" : `\n${problems} ${problems === 1 ? "problem" : "problems"}.\n`);
  }
  return problems === 0 ? 0 : 1;
}
