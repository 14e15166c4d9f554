// The user's Lua, as far as it bears on the marks. It is read as text, and never run.
import { readConfig } from "../../config/config.ts";
import { modulePath, moduleState } from "../../install/lua-module.ts";
import type { Client, Environment } from "../../os/client.ts";
import { dirname, glob, readText, stat } from "../../os/paths.ts";
import { home, xdgFolder } from "../../os/users.ts";
import { type Finding, note, ok } from "./finding.ts";

const HANDLER = /\bon\s*\(\s*["']format-tab-title["']/;
const SHOWS_MARKS = /\.tab_title\b|["']tab_title["']|\.mark\s*\(|claude_wez_/;
const COMMENT = /--\[(=*)\[[^]*?\]\1\]|(?<=^|\s)--.*/gm;

/** wezterm.lua, and the files that it may require, down to two folders deep. */
function luaFiles(env: Environment): string[] {
  const folder = `${xdgFolder(env, "XDG_CONFIG_HOME", ".config")}/wezterm`;
  const main = [env.WEZTERM_CONFIG_FILE || [], `${home(env)}/.wezterm.lua`, `${folder}/wezterm.lua`].flat().find(stat);
  if (main === undefined) return [];
  const folders = [dirname(main), folder, `${home(env)}/.wezterm`].filter((each) => each !== home(env));
  const others = folders.flatMap((each) => ["*.lua", "*/*.lua", "*/*/*.lua"].flatMap((name) => glob(name, each)));
  return [main, ...others.filter((path) => !/\/(\.?wezterm|claude-wez)\.lua$/.test(path))];
}

function checkHandler(env: Environment): Finding[] {
  const files = luaFiles(env).map((path) => ({ path, code: (readText(path) ?? "").replace(COMMENT, "") }));
  const handler = files.find(({ code }) => HANDLER.test(code));
  if (!handler || !readConfig(env).config.marks.enabled) return [];
  if (files.some(({ code }) => SHOWS_MARKS.test(code))) return [ok(`the tab titles in ${handler.path} can show marks`)];
  return [note(
    `the format-tab-title handler in ${handler.path} hides the marks on tabs`,
    "run claude-wez lua --install, and start the handler's title with require('claude-wez').mark(tab)",
  )];
}

function checkModule(env: Environment): Finding[] {
  const state = moduleState(env);
  if (state === "old") return [note(`${modulePath(env)} is another version's`, "run claude-wez lua --install")];
  return state === "current" ? [ok(`the module is at ${modulePath(env)}`)] : [];
}

export function checkLua({ env }: Client): Finding[] {
  return [...checkModule(env), ...checkHandler(env)];
}
