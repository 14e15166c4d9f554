import type { Client, Environment } from "../os/client.ts";
import { Failure, systemReason } from "../os/failure.ts";
import { err, out } from "../os/own-client.ts";
import { absolute, searchPath, stat } from "../os/paths.ts";
import { quote } from "../os/quote.ts";
import { home } from "../os/users.ts";
import { parseArguments } from "./arguments.ts";
import { bundle, compile } from "./build.ts";
import { isForeign, linkTmux } from "./link.ts";

const HELP = `Usage: deno run -A install.ts [--prefix DIR] [--no-tmux] [--no-compile]

Puts claude-wez in DIR/bin (default ~/.local/bin), and hardlinks tmux to it. Run it again to upgrade.
  --no-tmux      leave the tmux hardlink out; claude-wez works without it
  --no-compile   bundle at once, without trying deno compile first
`;

/** `main` is the URL of main.ts. */
export async function install({ env, cwd }: Client, args: string[], main: string): Promise<number> {
  try {
    const spec = {
      "prefix": { type: "string" },
      "no-tmux": { type: "boolean" },
      "no-compile": { type: "boolean" },
    } as const;
    const { flags } = parseArguments(args, HELP, spec);
    if (flags.prefix === "") throw new Failure("--prefix needs a folder", 2);
    const prefix = absolute((flags.prefix ?? "~/.local").replace(/^~(?=\/|$)/, () => home(env)), cwd).replace(
      /(.)\/+$/,
      "$1",
    );
    await installAt(env, prefix, main, !flags["no-tmux"], !flags["no-compile"]);
    return 0;
  } catch (error) {
    const failure = error instanceof Failure
      ? error
      : new Failure(`can't install: ${(error as Error).message ?? systemReason(error)}`);
    err(`claude-wez: ${failure.message}\n`);
    return failure.status;
  }
}

async function installAt(
  env: Environment,
  prefix: string,
  main: string,
  withTmux: boolean,
  mayCompile: boolean,
): Promise<void> {
  const bin = `${prefix}/bin`;
  const [program, tmux] = [`${bin}/claude-wez`, `${bin}/tmux`];
  Deno.mkdirSync(bin, { recursive: true });
  const draft = `${program}.${Deno.pid}.draft`;
  const isCompiled = mayCompile && await compile(env, main, draft) === undefined;
  if (!isCompiled) await bundle(env, main, `${Deno.realPathSync(prefix)}/lib/claude-wez`, draft);
  // One rename, so that a running team finds the old program or the new.
  Deno.renameSync(draft, program);
  out(
    `Installed ${program} (${
      isCompiled ? "compiled" : `bundled${mayCompile ? ", as deno compile did not work here" : ""}`
    })\n`,
  );

  if (isForeign(tmux)) {
    if (withTmux) out(`Left ${tmux} alone, as it is not ours. claude-wez works without the link.\n`);
  } else if (withTmux || stat(tmux)) {
    // A link from before is renewed even with --no-tmux, or it would stay the old version.
    linkTmux(program);
    out(`Linked ${tmux}\n`);
  }
  if (!searchPath(env).includes(bin)) {
    out(`${bin} is not on your PATH. Add it with: export PATH=${quote(bin)}:"$PATH"\n`);
  }
}
