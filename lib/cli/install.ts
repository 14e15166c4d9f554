import { compile, installBundle, withBundle } from "../install/build.ts";
import { isForeign, linkTmux } from "../install/link.ts";
import { renewModule } from "../install/lua-module.ts";
import type { Client, Environment } from "../os/client.ts";
import { Failure, messageOf } from "../os/failure.ts";
import { err, out } from "../os/own-client.ts";
import { absolute, searchPath, stat } from "../os/paths.ts";
import { quote } from "../os/quote.ts";
import { home } from "../os/users.ts";
import { parseArguments } from "./arguments.ts";
import { OWN_WORDS } from "./program.ts";
import type { Usage } from "./usage/usage.ts";

const INSTALL = {
  command: "deno run -A install.ts",
  summary: "puts claude-wez in DIR/bin, with a tmux beside it",
  details: "Run it again to upgrade.",
  flags: {
    "prefix": { value: "DIR", about: "where to install (default ~/.local)" },
    "no-tmux": { about: "leave the tmux out; claude-wez works without it" },
    "compile": { about: "make one binary with deno compile, which downloads a runtime" },
    "no-compile": { about: "install a bundle and a copy of Deno in DIR/lib/claude-wez; this is the default" },
  },
} as const satisfies Usage;

/** `main` is the URL of main.ts. */
export async function install({ env, cwd }: Client, args: string[], main: string): Promise<number> {
  try {
    const { flags } = parseArguments(args, INSTALL);
    if (flags.prefix === "") throw new Failure("--prefix needs a folder", 2);
    if (flags.compile && flags["no-compile"]) throw new Failure("give --compile or --no-compile, not both", 2);
    const expanded = (flags.prefix ?? "~/.local").replace(/^~(?=\/|$)/, () => home(env));
    const prefix = absolute(expanded, cwd).replace(/(.)\/+$/, "$1");
    await installAt(env, prefix, main, { withTmux: !flags["no-tmux"], isCompiled: flags.compile === true });
    return 0;
  } catch (error) {
    const failure = error instanceof Failure ? error : new Failure(`can't install: ${messageOf(error)}`);
    err(`claude-wez: ${failure.message}\n`);
    return failure.status;
  }
}

async function installAt(
  env: Environment,
  prefix: string,
  main: string,
  { withTmux, isCompiled }: { withTmux: boolean; isCompiled: boolean },
): Promise<void> {
  const bin = `${prefix}/bin`;
  const [program, tmux] = [`${bin}/claude-wez`, `${bin}/tmux`];
  Deno.mkdirSync(bin, { recursive: true });
  const draft = `${program}.${Deno.pid}.draft`;
  const library = `${Deno.realPathSync(prefix)}/lib/claude-wez`;
  await withBundle(
    env,
    main,
    (bundle) => isCompiled ? compile(env, bundle, draft) : installBundle(bundle, library, draft, OWN_WORDS),
  );
  const isUpgrade = stat(program) !== undefined;
  // One rename, so that a running team finds the old program or the new.
  Deno.renameSync(draft, program);
  out(`Installed ${program} (${isCompiled ? "compiled" : "bundled"})\n`);

  if (isForeign(tmux)) {
    if (withTmux) out(`Left ${tmux} alone, as it is not ours. claude-wez works without the link.\n`);
  } else if (withTmux || stat(tmux)) {
    // A link from before is renewed even with --no-tmux, or it would stay the old version.
    linkTmux(program);
    out(`Linked ${tmux}\n`);
  }
  renewModule(env);
  if (!searchPath(env).includes(bin)) {
    out(`${bin} is not on your PATH. Add it with: export PATH=${quote(bin)}:"$PATH"\n`);
  }
  if (isUpgrade) out("If the version that this replaces was 0.2.0 or older, restart WezTerm.\n");
  out("Next, run: claude-wez setup\n");
}
