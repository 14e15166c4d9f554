// The programs that the tests run: ours, freshly installed, and the real WezTerm and tmux.
import { searchPath, which } from "../../lib/os/paths.ts";
import { quote } from "../../lib/os/quote.ts";
import { findRealTmux } from "../../lib/tmux/shim/routing.ts";

export const ROOT = decodeURIComponent(new URL("../..", import.meta.url).pathname).replace(/\/$/, "");
export const DENO = Deno.execPath();
export const DENO_DIR = JSON.parse(output(DENO, "info", "--json")).denoDir;
export const REAL_TMUX = findRealTmux(Deno.env.toObject());
export const HAS_REAL_WEZTERM = !Deno.env.get("CLAUDE_WEZ_STAND_IN") && findProgram("wezterm-mux-server") !== undefined;
/** Older versions differ in layouts and messages. */
export const HAS_TMUX_36 = REAL_TMUX !== undefined && /^tmux 3\.6/.test(output(REAL_TMUX, "-V"));

function output(program, ...args) {
  const result = new Deno.Command(program, { args }).outputSync();
  if (!result.success) throw new Error(`${program} ${args.join(" ")}: ${new TextDecoder().decode(result.stderr)}`);
  return new TextDecoder().decode(result.stdout);
}

/** Short, since a socket's path has to be. */
export function scratchFolder() {
  return Deno.realPathSync(Deno.makeTempDirSync({ dir: "/tmp", prefix: "cw" }));
}

export function writeScript(path, text) {
  Deno.mkdirSync(path.replace(/\/[^/]*$/, ""), { recursive: true });
  Deno.writeTextFileSync(path, text, { mode: 0o755 });
}

function installStandIn(bin) {
  const server = ["--no-config", "--no-lock", `${ROOT}/tests/stand-in/server.ts`];
  // A test's private HOME lacks the user's settings for reaching npm, so the packages are fetched now.
  output(DENO, "cache", ...server);
  const run = quote(DENO, "run", "-Aq", ...server);
  writeScript(`${bin}/wezterm-mux-server`, `#!/bin/sh\nDENO_DIR=${quote(DENO_DIR)} exec ${run} "$@"\n`);
  writeScript(`${bin}/wezterm`, Deno.readTextFileSync(`${ROOT}/tests/stand-in/wezterm`));
}

/** Installs the program under a folder, beside `wezterm` (the real one or the stand-in) and the real `tmux`. */
export function prepareTools(folder) {
  // The installer renews the Lua module in HOME, so it gets another HOME, with the user's settings for reaching npm.
  Deno.mkdirSync(`${folder}/home`, { recursive: true });
  Deno.symlinkSync(`${Deno.env.get("HOME")}/.npmrc`, `${folder}/home/.npmrc`);
  const installer = [DENO, "run", "-A", `${ROOT}/install.ts`, "--prefix", folder, "--no-compile", "--no-tmux"];
  output("env", `HOME=${folder}/home`, `DENO_DIR=${DENO_DIR}`, ...installer);
  if (HAS_REAL_WEZTERM) {
    for (const name of ["wezterm", "wezterm-mux-server"]) Deno.symlinkSync(findProgram(name), `${folder}/bin/${name}`);
  } else installStandIn(`${folder}/bin`);
  // The stand-in's GUI is used even where there is a real WezTerm.
  installStandIn(`${folder}/stand-in`);
  if (REAL_TMUX) Deno.symlinkSync(REAL_TMUX, `${folder}/bin/tmux`);
  return folder;
}

let tools = Deno.env.get("CLAUDE_WEZ_TEST_TOOLS");

/** The folder that holds them all. tests/run.ts prepares it once; a test file that runs alone makes its own. */
export function toolsBin() {
  if (!tools) {
    tools = prepareTools(scratchFolder());
    addEventListener("unload", () => Deno.removeSync(tools, { recursive: true }));
  }
  return `${tools}/bin`;
}

export function findProgram(name) {
  return which(name, searchPath(Deno.env.toObject()));
}
