// `claude-wez [ARGS…]`: becomes Claude Code, with its teammates in panes.
import { CLAUDE_SUBCOMMANDS } from "../agents/claude-code.ts";
import type { Client, Environment } from "../os/client.ts";
import { exec } from "../os/exec.ts";
import { attempt, Failure } from "../os/failure.ts";
import { stat } from "../os/paths.ts";
import { chosenTeammateMode, findClaude, HOW_TO_GET_CLAUDE, noteOfTry } from "./claude.ts";
import { isInsideRealTmux, prepare } from "./environment.ts";
import { hideTmux } from "./hide-tmux.ts";
import { launchSettings } from "./settings.ts";

function drawsOnWezTerm(env: Environment, args: string[]): boolean {
  return !isInsideRealTmux(env) && Deno.stdout.isTerminal() && !args.some((arg) => arg === "-p" || arg === "--print");
}

/** The file that an instance has once its user has been offered `restore`, or has run it. */
export function offerPath(instance: string): string {
  return `${instance}/restore-offered`;
}

/** Only the first launch in a WezTerm looks, so no other loads the code for it. */
async function offerRestoreOnce({ env, streams }: Client): Promise<void> {
  const path = offerPath(env.CLAUDE_WEZ_INSTANCE!);
  if (stat(path)) return;
  attempt(() => Deno.writeTextFileSync(path, "", { mode: 0o600 }));
  const offer = await (await import("../restore/offer.ts")).restoreOffer(env);
  if (offer) streams.err(`${offer}\n`);
}

/** `claude` is the program's path. */
export async function launch(
  client: Client,
  args: string[],
  claude: string | undefined = findClaude(client),
): Promise<number> {
  if (!claude) throw new Failure(`can't find claude on PATH; ${HOW_TO_GET_CLAUDE}`, 127);
  const config = await launchSettings(client);
  const { layout, lead_width: leadWidth, color_text: colourText } = config.team;
  const { env: prepared, hasPanes } = await prepare(client, "claude", { layout, leadWidth, colourText });
  const env = { ...prepared, ...noteOfTry(client, claude) };
  if (!hasPanes) return exec(claude, ["claude", ...args], env);

  const leadsEnv = { CLAUDE_CODE_RESUME_HINT_COMMAND: "claude-wez", ...env, CLAUDE_WEZ_LEAD: `${client.pid}` };
  // A subcommand starts no team, and some refuse a flag in front of them.
  if (CLAUDE_SUBCOMMANDS.includes(args[0])) return exec(claude, ["claude", ...args], leadsEnv);

  if (config.restore.enabled && drawsOnWezTerm(env, args)) await offerRestoreOnce({ ...client, env });
  const mode = chosenTeammateMode(client, args) ? [] : ["--teammate-mode", "tmux"];
  const hides = config.lead.hide_tmux && drawsOnWezTerm(env, args);
  const hiding = hides ? await hideTmux({ ...client, env }, claude, args).catch(() => undefined) : undefined;
  return exec(claude, ["claude", ...mode, ...hiding?.args ?? args], { ...leadsEnv, ...hiding?.variables });
}

/** `claude-wez --lead PROGRAM [ARGS…]`, for a Claude Code that agents.toml names by its path. */
export function launchProgram(client: Client, [program, ...args]: string[]): Promise<number> {
  return launch(client, args, program);
}
