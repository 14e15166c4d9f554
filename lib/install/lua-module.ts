// Puts WezTerm's module in place. The user's own Lua is read as text, and is never run or changed.
import { homeStateRoot } from "../connection/turns.ts";
import type { Environment } from "../os/client.ts";
import { attempt, Failure, systemReason } from "../os/failure.ts";
import { err, out } from "../os/own-client.ts";
import { dirname, glob, readText, stat } from "../os/paths.ts";
import { ownExecutable } from "../os/self.ts";
import { home, xdgFolder } from "../os/users.ts";
import { linkAtomically, privateFolder, writeAtomically } from "../store/files.ts";
import MODULE from "../marks/claude-wez.lua" with { type: "text" };

export { MODULE };
export const MODULE_LINE = "require('claude-wez').apply_to_config(config)";

const COMMENT = /--\[(=*)\[[^]*?\]\1\]|(?<=^|\s)--.*/gm;

export interface LuaFile {
  path: string;
  /** Without its comments. */
  code: string;
}

/** wezterm.lua, and then the files that it may require, down to two folders deep. */
export function usersLua(env: Environment): LuaFile[] {
  const folder = `${xdgFolder(env, "XDG_CONFIG_HOME", ".config")}/wezterm`;
  const main = [env.WEZTERM_CONFIG_FILE || [], `${home(env)}/.wezterm.lua`, `${folder}/wezterm.lua`].flat().find(stat);
  if (main === undefined) return [];
  const folders = [dirname(main), folder, `${home(env)}/.wezterm`].filter((each) => each !== home(env));
  const others = folders.flatMap((each) => ["*.lua", "*/*.lua", "*/*/*.lua"].flatMap((name) => glob(name, each)));
  const paths = [main, ...others.filter((path) => !/\/(\.?wezterm|claude-wez)\.lua$/.test(path))];
  return paths.map((path) => ({ path, code: (readText(path) ?? "").replace(COMMENT, "") }));
}

export function loadsModule(env: Environment): boolean {
  return usersLua(env).some(({ code }) => /\brequire[\s(,]*["']claude-wez["']/.test(code));
}

/** WezTerm's `require` looks here wherever wezterm.lua is, and whatever environment the GUI was started with. */
export function modulePath(env: Environment): string {
  return `${home(env)}/.wezterm/claude-wez.lua`;
}

export function moduleState(env: Environment): "absent" | "old" | "current" {
  const installed = readText(modulePath(env));
  if (installed === undefined) return "absent";
  return installed === MODULE ? "current" : "old";
}

/** A copy that differs, as one that the user edited does, is kept beside the new one. */
export function writeModule(env: Environment): void {
  const path = modulePath(env);
  try {
    Deno.mkdirSync(dirname(path), { recursive: true });
  } catch (error) {
    throw new Failure(`can't make ${dirname(path)}: ${systemReason(error)}`);
  }
  if (moduleState(env) === "old") writeAtomically(`${path}.previous`, readText(path)!, 0o644);
  // The file may be a link into the user's dotfiles.
  writeAtomically(attempt(() => Deno.realPathSync(path)) ?? path, MODULE, 0o644);
  linkProgram(env);
}

/** The module starts the program by this link. */
export function linkProgram(env: Environment): void {
  const program = ownExecutable();
  if (program) linkAtomically(`${privateFolder(homeStateRoot(env))}/claude-wez`, program);
}

/** For an upgrade. A module that was never installed stays so, and one that is read-only stops nothing. */
export function renewModule(env: Environment): void {
  if (moduleState(env) !== "old") return;
  try {
    writeModule(env);
    out(`Renewed ${modulePath(env)}\n`);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    err(`claude-wez: WezTerm's module was not renewed: ${error.message}\n`);
  }
}
