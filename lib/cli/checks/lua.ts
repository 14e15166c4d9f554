// The user's Lua, as far as it bears on the marks.
import { readConfig } from "../../config/config.ts";
import { loadsModule, type LuaFile, MODULE_LINE, modulePath, moduleState, usersLua } from "../../install/lua-module.ts";
import type { Client, Environment } from "../../os/client.ts";
import { type Finding, note, ok } from "./finding.ts";

const HANDLER = /\bon\s*\(\s*["']format-tab-title["']/;
const SHOWS_MARKS = /\.tab_title\b|["']tab_title["']|\.mark\b|claude_wez_|\bapply_to_tabline\b/;
const TABLINE = /\btabline\.wez\b/;
/** These plugins write at both ends of the tab bar. */
const BAR_PLUGIN = /\b(tabline\.wez|bar\.wezterm)\b/;
const PLACES_COUNT = /\.count\b|\bcount\s*=\s*(false|["'])|\bapply_to_tabline\b/;
const TABLINE_MEND = "after tabline.setup(), add: require('claude-wez').apply_to_tabline()";

function fileWith(files: LuaFile[], pattern: RegExp): LuaFile | undefined {
  return files.find(({ code }) => pattern.test(code));
}

function checkTitles(files: LuaFile[]): Finding[] {
  const tabline = fileWith(files, /\btabs_enabled\s*=\s*false/) ? undefined : fileWith(files, TABLINE);
  const drawer = tabline ?? fileWith(files, HANDLER);
  if (!drawer) return [];
  if (fileWith(files, SHOWS_MARKS)) return [ok(`the tab titles in ${drawer.path} can show marks`)];
  if (tabline) return [note(`the plugin tabline.wez, in ${tabline.path}, hides the marks on tabs`, TABLINE_MEND)];
  return [note(
    `the format-tab-title handler in ${drawer.path} hides the marks on tabs`,
    "run claude-wez lua --install, and start the handler's title with require('claude-wez').mark(tab)",
  )];
}

function checkCount(files: LuaFile[]): Finding[] {
  const taker = fileWith(files, BAR_PLUGIN) ??
    (fileWith(files, /set_left_status/) && fileWith(files, /set_right_status/));
  if (!taker || fileWith(files, PLACES_COUNT)) return [];
  return [note(
    `the count of waiting agents has no room, since ${taker.path} takes both ends of the tab bar`,
    TABLINE.test(taker.code) ? TABLINE_MEND : "put require('claude-wez').count() in the text of either end",
  )];
}

function checkModule(env: Environment, files: LuaFile[]): Finding[] {
  const state = moduleState(env);
  if (state === "absent") return [];
  const found = state === "old"
    ? note(`${modulePath(env)} is another version's`, "run claude-wez lua --install")
    : ok(`the module is at ${modulePath(env)}`);
  if (loadsModule(env)) return [found, ...checkCount(files)];
  const main = files[0]?.path ?? "wezterm.lua";
  return [found, note(`${main} doesn't load the module`, `add this just before \`return config\`: ${MODULE_LINE}`)];
}

export function checkLua({ env }: Client): Finding[] {
  const files = usersLua(env);
  return [...checkModule(env, files), ...readConfig(env).config.marks.enabled ? checkTitles(files) : []];
}
