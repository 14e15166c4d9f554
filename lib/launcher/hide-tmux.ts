// Under $TMUX, Claude Code gives up synchronized frames and its title's spinner. It decides where teammates go before it
// reads its settings, and how to draw afterwards. So a setting that empties $TMUX gives us both, and a shell prefix puts
// the variable back for the programs that it runs. None of this is documented.
//
// The prefix is given in the environment, where any settings file outranks it.
import { flagAt } from "../agents/claude-code.ts";
import { isLaunchersFile } from "../config/paths.ts";
import { instanceAt, privatePath, stateRoot } from "../mux/instance.ts";
import { shortHash } from "../os/bytes.ts";
import type { Client, Environment } from "../os/client.ts";
import { run } from "../os/exec.ts";
import { attempt } from "../os/failure.ts";
import { dirname, isExecutable, readText, stampOf, stat } from "../os/paths.ts";
import { privateFolder, writeAtomically } from "../store/files.ts";
import { givenSettings, possibleSettingsFiles, type Settings, versionOf } from "./claude.ts";
import script from "./shell-prefix.sh" with { type: "text" };

const PREFIX = "CLAUDE_CODE_SHELL_PREFIX";
/** Before this version, a shell prefix lost the quoting of an MCP server's arguments. */
const FIRST_VERSION = [2, 1, 128];
/** shell-prefix.sh knows a command of the Bash tool by these words. */
const COMMAND_SIGN = "pwd -P >|";
const SEARCH_TIMEOUT = 10_000;
/** Another prefix takes the place of ours, and a hook that has `args` is run without any. */
const BYPASSES_PREFIX = new RegExp(`${PREFIX}|"hooks"[^]*"args"\\s*:|<key>hooks<`);

export interface Hiding {
  args: string[];
  /** Changes to Claude Code's environment. */
  variables: Environment;
}

/** A file is named for its contents, so it is written once. macOS scans each new program at its first run. */
function store(folder: string, kind: "settings" | "prefix", text: string): string {
  const path = `${privateFolder(folder)}/claude-wez-${kind}-${shortHash(text)}${kind === "settings" ? ".json" : ""}`;
  if (readText(path) !== text) writeAtomically(path, text, kind === "prefix" ? 0o700 : 0o600);
  return path;
}

/** `localeCompare` could order the versions, but it takes 10 ms to start. */
function isTooOld(claude: string): boolean {
  const differences = versionOf(claude)?.split(".").map((part, i) => parseInt(part) - FIRST_VERSION[i]);
  return (differences?.find(Boolean) ?? 0) < 0;
}

/**
 * Whether a program is a Claude Code whose commands the prefix understands. A wrapper is not, and may have settings of
 * its own. The file is hundreds of megabytes, so the answer is kept in `folder`.
 */
async function suitsPrefix(folder: string, claude: string): Promise<boolean> {
  if (isTooOld(claude)) return false;
  const note = `${privateFolder(folder)}/claude-${shortHash(stampOf(claude))}`;
  if (!stat(note)) {
    const options = { env: { PATH: "/usr/bin:/bin:/run/current-system/sw/bin", LC_ALL: "C" }, timeout: SEARCH_TIMEOUT };
    const { code, timedOut } = await run("grep", ["-qF", "--", COMMAND_SIGN, claude], options);
    if (!timedOut) writeAtomically(note, `${code === 0}`);
  }
  return readText(note) === "true";
}

/** A file that can't be read may say anything. */
function mayBypassPrefix(path: string): boolean {
  return BYPASSES_PREFIX.test(readText(path) ?? PREFIX);
}

/** Some paths in a settings file start from that file's folder, so a copy would mean something else. */
function hasRelativePaths({ values }: Settings): boolean {
  const paths = Object.values(values.sandbox?.filesystem ?? {}).flat();
  return /"\w+\(\/[^/]/.test(JSON.stringify(values.permissions ?? {})) ||
    paths.some((path) => typeof path === "string" && !/^~?\//.test(path));
}

/** Undefined unless `$TMUX` is sure to come back, and the user's own settings to mean what they did. */
export async function hideTmux(client: Client, claude: string, args: string[]): Promise<Hiding | undefined> {
  const { env } = client;
  const folder = `${stateRoot(env)}/lead`;
  const flag = flagAt(args, "--settings");
  const given = givenSettings(args);
  if (flag && (!given || hasRelativePaths(given) || BYPASSES_PREFIX.test(JSON.stringify(given.values)))) return;
  // The hooks of a plugin that is yet to be fetched or unpacked can't be seen.
  if (args.some((arg) => /^--(plugin-url|managed-settings)\b|\.zip$/.test(arg))) return;
  if (possibleSettingsFiles(client, args).some(mayBypassPrefix) || !await suitsPrefix(folder, claude)) return;

  // With -p, bash reads no start-up file that the environment names, and passes exported functions on as they are.
  const prefix = store(folder, "prefix", `#!${isExecutable("/bin/bash") ? "/bin/bash -p" : "/bin/sh"}\n${script}`);
  if (prefix.includes(" -")) return;
  const { sandbox, ...values } = given?.values ?? {};
  // The script runs inside the sandbox, which may be denied the home folder. Hooks run it outside, so it must not change.
  const allowRead = [sandbox?.filesystem?.allowRead ?? [], prefix].flat();
  const denyWrite = [sandbox?.filesystem?.denyWrite ?? [], dirname(prefix)].flat();
  const settings = {
    ...values,
    env: { ...values.env, TMUX: "" },
    sandbox: { ...sandbox, filesystem: { ...sandbox?.filesystem, allowRead, denyWrite } },
  };
  // The user's settings may hold keys. Without them the file can outlast WezTerm, as a session in the background may.
  const instance = given && attempt(() => instanceAt(env.CLAUDE_WEZ_INSTANCE!, env));
  const path = store(instance ? privatePath(instance) : folder, "settings", JSON.stringify(settings));
  // A launcher inside a lead may find the outer one's prefix in place.
  const usersPrefix = isLaunchersFile(env[PREFIX] ?? "") ? env.CLAUDE_WEZ_PREFIX : env[PREFIX];
  return {
    // Only the last --settings counts. The user's stays in front of it, where a saved workspace finds it.
    args: args.toSpliced(flag?.end ?? 0, 0, "--settings", path),
    variables: { [PREFIX]: prefix, CLAUDE_WEZ_PREFIX: usersPrefix, CLAUDE_WEZ_TMUX: env.TMUX },
  };
}
