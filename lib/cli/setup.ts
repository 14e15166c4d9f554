// `claude-wez setup`: offers each extra that is missing, and prints the lines that only the user may add.
import { additions, type Change, type ExtraFile, removals } from "../install/extras.ts";
import { linkProgram, loadsModule, MODULE, MODULE_LINE, modulePath, usersLua } from "../install/lua-module.ts";
import { skillPaths, skillText } from "../install/skill.ts";
import type { Client, Environment } from "../os/client.ts";
import { Failure, messageOf } from "../os/failure.ts";
import { err, out } from "../os/own-client.ts";
import { basename, readText, searchPath, stat, which } from "../os/paths.ts";
import { home, loginShell, xdgFolder } from "../os/users.ts";
import { parseArguments } from "./arguments.ts";
import { COMPLETION_SCRIPTS } from "./completions.ts";
import { SETUP } from "./usage/basics.ts";

const KEYS = `Its keys are:
  Ctrl-Shift-A   open the inbox; q returns
  Ctrl-Shift-J   go to the next agent that needs you
  Ctrl-Shift-B   go back
  Ctrl-Shift-I   pick an agent from a list`;
const ZSH_LINE = 'eval "$(claude-wez completions zsh)"';

function shellOf(env: Environment): string {
  return basename(env.SHELL || loginShell());
}

/** bash and fish load completions from a folder of the user's. zsh has none. */
function filesFor(env: Environment): ExtraFile[] {
  const completions = {
    bash: `${xdgFolder(env, "XDG_DATA_HOME", ".local/share")}/bash-completion/completions/claude-wez`,
    fish: `${xdgFolder(env, "XDG_CONFIG_HOME", ".config")}/fish/completions/claude-wez.fish`,
  };
  const shell = shellOf(env);
  const skills = Object.entries(skillPaths(env)).filter(([program]) => which(program, searchPath(env)));
  return [
    { name: "WezTerm's module", path: modulePath(env), text: MODULE },
    ...skills.map(([program, path]) => ({ name: `the relay's skill for ${program}`, path, text: skillText() })),
    ...shell === "bash" || shell === "fish"
      ? [{ name: `completions for ${shell}`, path: completions[shell], text: COMPLETION_SCRIPTS[shell] }]
      : [],
  ];
}

/** Says whether all that were wanted were made. One that fails stops no other. */
async function offer(changes: Change[], isAgreed: boolean): Promise<boolean> {
  const canAsk = Deno.stdin.isTerminal() && Deno.stdout.isTerminal();
  let isDone = true;
  for (const change of changes) {
    out(`- ${change.summary}\n`);
    if (!isAgreed && !(canAsk && confirm("  Do this?"))) continue;
    try {
      await change.make();
    } catch (error) {
      err(`claude-wez: ${error instanceof Failure ? error.message : messageOf(error)}\n`);
      isDone = false;
    }
  }
  if (changes.length > 0 && !isAgreed && !canAsk) out("Nothing was changed. Run it in a terminal, or with --yes.\n");
  return isDone;
}

function adviceFor(env: Environment): string[] {
  const [main] = usersLua(env);
  const lua = main
    ? `To load the module, add this line to ${main.path}, just before \`return config\`:\n\n  ${MODULE_LINE}`
    : `To load the module, make ~/.wezterm.lua with this line, and press Ctrl-Shift-R:\n\n` +
      "  return require('claude-wez').apply_to_config {}";
  const zshrc = `${env.ZDOTDIR || home(env)}/.zshrc`;
  const needsZshLine = shellOf(env) === "zsh" && !readText(zshrc)?.includes("claude-wez completions");
  return [
    ...stat(modulePath(env)) ? [loadsModule(env) ? "WezTerm loads the module." : lua, KEYS] : [],
    ...needsZshLine ? [`For completions, add this line to ${zshrc}, after compinit:\n\n  ${ZSH_LINE}`] : [],
  ];
}

async function undo(env: Environment, isAgreed: boolean): Promise<boolean> {
  const { changes, kept } = removals(env, filesFor(env));
  if (changes.length === 0) out("Nothing that setup added is left to remove.\n");
  const isDone = await offer(changes, isAgreed);
  for (const path of kept) out(`Left ${path}, which has been edited.\n`);
  if (loadsModule(env) && !stat(modulePath(env))) {
    out(`\nWezTerm can't load its settings until you take require('claude-wez') out of ${usersLua(env)[0].path}.\n`);
  }
  return isDone;
}

export async function setup({ env }: Client, args: string[]): Promise<number> {
  const { flags: { yes = false, undo: isUndoing } } = parseArguments(args, SETUP);
  if (isUndoing) return await undo(env, yes) ? 0 : 1;
  const hadModule = stat(modulePath(env)) !== undefined;
  const changes = additions(env, filesFor(env));
  if (changes.length === 0) out("Every extra is in place.\n");
  const isDone = await offer(changes, yes);
  if (!hadModule && stat(modulePath(env))) linkProgram(env);
  for (const advice of adviceFor(env)) out(`\n${advice}\n`);
  return isDone ? 0 : 1;
}
