// The start of the two scripts that callers run: the installed program's, and an instance's `tmux`. Neither a shell nor
// Deno starts cleanly in every caller's context, so the scripts change some variables, and keep the caller's under other
// names.
import type { Environment } from "./client.ts";
import { isMac } from "./libc.ts";
import { searchPath, which } from "./paths.ts";
import { quote } from "./quote.ts";

const KEPT = "_CW_";
/** A shell changes these as it starts. */
const SHELL_VARIABLES = ["PWD", "OLDPWD", "PS1", "SHLVL"];

/**
 * The `#!` line. With `-p` a shell takes no functions, options or start-up file from the environment. It complains of a
 * working folder that has been removed, unless PWD still leads there, as it can on Linux. macOS lets `env -S` see only one
 * word, so `\_` stands for the spaces.
 */
export function interpreterLine(shell: string): string {
  const kept = SHELL_VARIABLES.map((name) => `${KEPT}${name}=\${${name}}`);
  return `#!/usr/bin/env -S ${[...kept, ...isMac ? [] : ["PWD=/proc/self/cwd"]].join("\\_")} ${shell} -p`;
}

/** Leaves PWD naming the working folder. If that has gone it goes home, as tmux does, since Deno can't start there. */
export const ENTER_FOLDER: string = (isMac ? "" : "cd -P . 2>/dev/null; PWD=${PWD#/proc/self/cwd}; ") +
  '[ "$PWD" -ef . ] || cd 2>/dev/null || cd /';

/** A caller's PATH may have none of the programs that a script needs, so it names them in full. */
export function tool(name: string, env: Environment): string {
  return quote(which(name, ["/usr/bin", "/bin", ...searchPath(env)]) ?? name);
}

/**
 * For a script on Linux to run before it becomes another program. sh is often dash there, which drops exported functions and
 * dotted variables. They are still in /proc.
 */
export function keepEnvironment(env: Environment): string {
  const read = `CLAUDE_WEZ_ENVIRON=$(LC_ALL=C ${tool("base64", env)} 2>/dev/null </proc/$$/environ)`;
  return `${read}; [ \${#CLAUDE_WEZ_ENVIRON} -gt 120000 ] || export CLAUDE_WEZ_ENVIRON`;
}

/** Where sh is dash, it starts in half the time that bash takes, which is most of what a passed-on call costs. */
export const INSTALLED_SHELL: string = isMac ? "/bin/bash" : "/bin/sh";

/** `keepEnvironment` for an installed script. bash drops nothing, and an instance's `tmux` has kept its caller's already. */
export function keepInstalledEnvironment(): string {
  return isMac ? ":" : `[ -n "$BASH_VERSION$CLAUDE_WEZ_ENVIRON" ] || { ${keepEnvironment({})}; }`;
}

/** For one of the scripts to run before it becomes the other. */
export const RESTORE_SHELL_VARIABLES: string = `export ${
  SHELL_VARIABLES.map((name) => `${name}="$${KEPT}${name}"`).join(" ")
}`;

/** Assignments to put before Deno's command line. It would obey Node's options, and look for a newer Deno. */
export const DENO_VARIABLES: string = Object.entries({ NODE_OPTIONS: "", DENO_NO_UPDATE_CHECK: "1" })
  .map(([name, value]) => `${KEPT}${name}="$${name}" ${name}=${value}`).join(" ");

/** Turns a script's environment, in place, into the one that its caller had. */
export function callersEnvironment(env: Record<string, string | undefined>): Environment {
  const put = (name: string, value: string | undefined): void => {
    if (value) env[name] = value;
    else delete env[name];
  };
  for (const name of Object.keys(env).filter((each) => each.startsWith(KEPT))) {
    put(name.slice(KEPT.length), env[name]);
    delete env[name];
  }
  // Where it finds no `node`, Deno puts a folder with a stand-in on PATH.
  if (env.DENO_NODE_SHIM_ACTIVE !== undefined) {
    delete env.DENO_NODE_SHIM_ACTIVE;
    put("PATH", env.PATH?.split(":").filter((folder) => !folder.endsWith("/node_compat_bin")).join(":"));
  }
  return env;
}
