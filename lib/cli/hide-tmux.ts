// Under $TMUX, Claude Code gives up synchronized frames and its title's spinner. It decides where teammates go before it
// reads its settings, and how to draw afterwards. So a setting that empties $TMUX gives us both, and a shell prefix puts
// the variable back for the programs that it runs. None of this is documented.
import { instanceAt, privatePath, stateRoot } from "../mux/instance.ts";
import { shortHash } from "../os/bytes.ts";
import type { Client, Environment } from "../os/client.ts";
import { attempt } from "../os/failure.ts";
import { dirname, isExecutable, readText } from "../os/paths.ts";
import { quote } from "../os/quote.ts";
import { privateFolder, writeAtomically } from "../store/files.ts";
import { isLaunchersFile } from "../store/settings.ts";
import { claudeFolder, claudeSettings, flagAt, type Settings, versionOf } from "./claude.ts";
import script from "./shell-prefix.sh" with { type: "text" };

const PREFIX = "CLAUDE_CODE_SHELL_PREFIX";
/** Before this version, a shell prefix lost the quoting of an MCP server's arguments. */
const FIRST_VERSION = "2.1.128";

/** A file is named for its contents, so it is written once. macOS scans each new program at its first run. */
function store(folder: string, kind: "settings" | "prefix", text: string): string {
  const path = `${privateFolder(folder)}/claude-wez-${kind}-${shortHash(text)}${kind === "settings" ? ".json" : ""}`;
  if (readText(path) !== text) writeAtomically(path, text, kind === "prefix" ? 0o700 : 0o600);
  return path;
}

/** A hook that has `args` is run without a shell, and so without the prefix. */
function hasHookWithoutShell({ values }: Settings): boolean {
  return JSON.stringify(values.hooks ?? {}).includes('"args":[');
}

/** Some paths in a settings file start from that file's folder, so a copy would mean something else. */
function hasRelativePaths({ values }: Settings): boolean {
  const paths = Object.values(values.sandbox?.filesystem ?? {}).flat();
  return /"\w+\(\/[^/]/.test(JSON.stringify(values.permissions ?? {})) ||
    paths.some((path) => typeof path === "string" && !/^~?\//.test(path));
}

/** The user's own prefix, or "" for none. Undefined if it is a project's or an administrator's, which is not ours to run. */
function usersPrefix(env: Environment, all: Settings[]): string | undefined {
  const setter = all.find(({ values }) => values.env?.[PREFIX] !== undefined);
  if (setter && !setter.isGiven && setter.source !== `${claudeFolder(env)}/settings.json`) return undefined;
  return String(setter?.values.env?.[PREFIX] ?? env[PREFIX] ?? "");
}

function prefixScript(env: Environment, own: string): string {
  // A launcher inside a lead may find the outer one's script in place.
  if (isLaunchersFile(own) && isExecutable(own)) return own;
  // With -p, bash reads no start-up file that the environment names, and passes exported functions on as they are.
  const interpreter = isExecutable("/bin/bash") ? "/bin/bash -p" : "/bin/sh";
  const text = `#!${interpreter}\ncw_prefix=${quote(isLaunchersFile(own) ? "" : own)}\n${script}`;
  return store(`${stateRoot(env)}/lead`, "prefix", text);
}

/**
 * Claude Code's arguments with the settings that hide `$TMUX`, which the caller must copy to `$CLAUDE_WEZ_TMUX`.
 * Undefined where that would change what the user's own settings do.
 */
export function argumentsHidingTmux(client: Client, claude: string, args: string[]): string[] | undefined {
  const { env } = client;
  const isTooOld = (versionOf(claude) ?? FIRST_VERSION).localeCompare(FIRST_VERSION, "en", { numeric: true }) < 0;
  const all = claudeSettings(client, args);
  const given = all.find(({ isGiven }) => isGiven);
  const flag = flagAt(args, "--settings");
  const own = usersPrefix(env, all);
  if (isTooOld || own === undefined || all.some(hasHookWithoutShell)) return undefined;
  if (flag && (!given || hasRelativePaths(given))) return undefined;

  const prefix = prefixScript(env, own);
  if (prefix.includes(" -")) return undefined;
  const { sandbox, ...values } = given?.values ?? {};
  // The script runs inside the sandbox, which may be denied the home folder. Hooks run it outside, so it must not change.
  const allowRead = [sandbox?.filesystem?.allowRead ?? [], prefix].flat();
  const denyWrite = [sandbox?.filesystem?.denyWrite ?? [], dirname(prefix)].flat();
  const settings = {
    ...values,
    env: { ...values.env, TMUX: "", [PREFIX]: prefix },
    sandbox: { ...sandbox, filesystem: { ...sandbox?.filesystem, allowRead, denyWrite } },
  };
  // The user's settings may hold keys. Without them the file can outlast WezTerm, as a session in the background may.
  const instance = given && attempt(() => instanceAt(env.CLAUDE_WEZ_INSTANCE!, env));
  const path = store(instance ? privatePath(instance) : dirname(prefix), "settings", JSON.stringify(settings));
  // Only the last --settings counts. The user's stays in front of it, where a saved workspace finds it.
  return args.toSpliced(flag?.end ?? 0, 0, "--settings", path);
}
