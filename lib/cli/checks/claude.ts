import { decode } from "../../os/bytes.ts";
import type { Client } from "../../os/client.ts";
import { run } from "../../os/exec.ts";
import { chosenTeammateMode, claudeSettings, findClaude, HOW_TO_GET_CLAUDE } from "../../launcher/claude.ts";
import { type Finding, ok, problem } from "./finding.ts";

const TEAMS = "CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS";
const VERSION_TIMEOUT = 10_000;

export async function checkClaude(client: Client): Promise<Finding[]> {
  const { env } = client;
  const claude = findClaude(client);
  if (!claude) return [problem("can't find claude on PATH", HOW_TO_GET_CLAUDE)];
  const answer = await run(claude, ["--version"], { env, timeout: VERSION_TIMEOUT }).catch(() => undefined);
  if (answer?.code !== 0) return [problem(`${claude} --version fails`, HOW_TO_GET_CLAUDE)];
  return [ok(`${decode(answer.stdout).trim().split("\n")[0]} at ${claude}`)];
}

export function checkSettings(client: Client): Finding[] {
  const findings: Finding[] = [];
  const chosen = chosenTeammateMode(client);
  if (chosen && !["tmux", "auto"].includes(chosen.mode)) {
    findings.push(problem(
      `teammateMode is "${chosen.mode}" in ${chosen.source}, which keeps teammates out of panes`,
      'remove that setting, or set it to "tmux"',
    ));
  }
  // A settings file's variables win over the environment's.
  const setter = (name: string): { source: string; value: unknown } | undefined =>
    claudeSettings(client).map(({ source, values }) => ({ source, value: values.env?.[name] }))
      .find(({ value }) => value !== undefined);
  const teams = setter(TEAMS) ?? { source: "the environment", value: client.env[TEAMS] ?? "1" };
  if (!/^(1|true|yes|on)$/i.test(`${teams.value}`.trim())) {
    findings.push(
      problem(`${TEAMS} is "${teams.value}" in ${teams.source}, which turns teams off`, "remove it, or set it to 1"),
    );
  }
  const path = setter("PATH");
  if (path) {
    findings.push(problem(
      `${path.source} sets PATH, which takes our tmux off it`,
      "remove PATH from its env, or run claude-wez link and put that folder first in it",
    ));
  }
  return findings.length > 0 ? findings : [ok("nothing in Claude Code's settings keeps teammates out of panes")];
}
