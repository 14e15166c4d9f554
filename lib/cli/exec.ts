import { exec, setVariables } from "../os/exec.ts";
import { Failure } from "../os/failure.ts";
import { stat, which } from "../os/paths.ts";
import { err, out } from "../os/streams.ts";
import { withoutOurVariables } from "../tmux/routing.ts";
import { claudeVariables, isInsideRealTmux, wezTermVariables } from "./environment.ts";

const HELP = `Usage: claude-wez exec -- COMMAND [ARGS...]

Runs a program with this tmux first on its PATH, so that its tmux calls act on WezTerm's windows, tabs and panes.
Inside real tmux, or outside WezTerm, the program runs as it is.
`;

/** Sets this process's environment for a program that it is to become. False, after a warning, if there are no panes to offer. */
export async function prepare(program: string): Promise<boolean> {
  try {
    if (!isInsideRealTmux()) setVariables(await wezTermVariables(Deno.pid));
    setVariables(claudeVariables());
    return true;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    err(`claude-wez: ${error.message}, so running plain ${program}\n`);
    setVariables(withoutOurVariables());
    return false;
  }
}

export async function execCommand(args: string[]): Promise<number> {
  if (args[0] === "--help" || args[0] === "-h") {
    out(HELP);
    return 0;
  }
  const argv = args[0] === "--" ? args.slice(1) : args;
  if (argv.length === 0) throw new Failure(`exec needs a command\n${HELP.split("\n")[0]}`, 2);
  await prepare(argv[0]);
  const path = which(argv[0]);
  if (path) exec(path, argv);
  throw argv[0].includes("/") && stat(argv[0])
    ? new Failure(`${argv[0]} is not an executable file`, 126)
    : new Failure(`${argv[0]}: command not found`, 127);
}
