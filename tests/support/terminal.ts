// A private terminal with a private HOME and one bash pane: a headless WezTerm, or a real tmux to compare with.
import { SERVER_V8_FLAGS } from "../../lib/mux/server-process.ts";
import { attempt } from "../../lib/os/failure.ts";
import { assert, eventually } from "./assert.ts";
import { Desktop } from "./desktop.ts";
import { GUI, test, TEST_ALL, TMUX, WEZTERM } from "./needs.ts";
import { DENO_DIR, REAL_TMUX, scratchFolder, toolsBin } from "./tools.ts";

const decoder = new TextDecoder();
const SYSTEM = Deno.env.get("CLAUDE_WEZ_SYSTEM");
const AS_MACOS = Deno.build.os === "darwin" || SYSTEM === "macos";
const START_TIMEOUT = 60_000;

/** A HOME and an environment, with no terminal. */
export class Sandbox {
  #children = [];

  constructor(home = "home") {
    this.scratch = scratchFolder();
    this.home = `${this.scratch}/${home}`;
    const runtime = `${this.scratch}/run`;
    for (const folder of [this.home, runtime]) Deno.mkdirSync(folder, { mode: 0o700 });
    /** What a pane of the user's has, before any launcher. */
    this.plain = {
      HOME: this.home,
      PATH: `${toolsBin()}:${Deno.env.get("PATH")}`,
      SHELL: "/bin/bash",
      LANG: Deno.build.os === "darwin" ? "en_US.UTF-8" : "C.UTF-8",
      TERM: "xterm-256color",
      XDG_RUNTIME_DIR: runtime,
      TMUX_TMPDIR: runtime,
      BASH_SILENCE_DEPRECATION_WARNING: "1",
      DENO_DIR,
    };
    this.env = this.plain;
    for (const name of [".bashrc", ".bash_profile"]) this.write(name, 'PATH=${PANE_PATH:-$PATH}\nPS1="$ "\n');
    this.write(".zshrc", "PS1='$ '\n");
    this.write(".config/fish/config.fish", "set fish_greeting\nfunction fish_prompt; echo -n '$ '; end\n");
    // Without this folder, fish spends its first start making completions from the manuals.
    Deno.mkdirSync(`${this.home}/.local/share/fish/generated_completions`, { recursive: true });
  }

  write(name, data, mode) {
    const path = `${this.home}/${name}`;
    Deno.mkdirSync(path.replace(/\/[^/]*$/, ""), { recursive: true });
    Deno.writeFileSync(path, typeof data === "string" ? new TextEncoder().encode(data) : data, { mode });
    return path;
  }

  /** Empty if there is no such file yet. */
  read(name) {
    try {
      return Deno.readTextFileSync(`${this.home}/${name}`);
    } catch {
      return "";
    }
  }

  /** `env` changes the environment, where undefined removes. `base` replaces it. */
  spawn(argv, { env = {}, base = this.env, cwd = this.home, ...options } = {}) {
    // The choice of system reaches even a program that is given a bare environment.
    const variables = { CLAUDE_WEZ_SYSTEM: SYSTEM, ...base, ...env };
    const all = Object.fromEntries(Object.entries(variables).filter(([, value]) => value !== undefined));
    const streams = { stdin: "null", stdout: "piped", stderr: "piped" };
    const child = new Deno.Command(argv[0], {
      args: argv.slice(1),
      env: all,
      clearEnv: true,
      cwd,
      ...streams,
      ...options,
    }).spawn();
    this.#children.push(child);
    child.status.then(() => this.#children = this.#children.filter((each) => each !== child));
    return child;
  }

  /** `verify` is called once the program has ended. */
  async run(argv, { input, timeout = 120_000, verify, ...options } = {}) {
    const child = this.spawn(argv, { ...options, stdin: input === undefined ? "null" : "piped" });
    if (input !== undefined) new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
    const timer = setTimeout(() => attempt(() => child.kill("SIGKILL")), timeout);
    const { code, stdout, stderr } = await child.output();
    clearTimeout(timer);
    verify?.();
    return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
  }

  /** The output of a program that has to succeed, without its last newline. */
  async ok(argv, options) {
    const { code, stdout, stderr } = await this.run(argv, options);
    assert.equal(code, 0, `${argv.join(" ").slice(0, 300)}: ${stderr}`);
    return stdout.replace(/\n$/, "");
  }

  sh(script, options) {
    return this.run(["/bin/bash", "-c", script], options);
  }

  async [Symbol.asyncDispose]() {
    await Promise.all(this.#children.map((child) => {
      attempt(() => child.kill("SIGKILL"));
      return child.status;
    }));
    // Programs that were hung up on may still be writing their history.
    await eventually(() => Deno.removeSync(this.scratch, { recursive: true }) ?? true);
  }
}

class Terminal extends Sandbox {
  tmux(...args) {
    return this.ok(["tmux", ...args]);
  }

  tryTmux(...args) {
    return this.run(["tmux", ...args]);
  }

  format(target, format) {
    return this.tmux("display-message", "-p", "-t", target, format);
  }

  /** Opens a pane in a new window, and gives its id. */
  open(...command) {
    return this.tmux("new-window", "-d", "-P", "-F", "#{pane_id}", ...command);
  }

  screen(pane) {
    return this.tmux("capture-pane", "-p", "-J", "-t", pane);
  }

  shows(pane, text) {
    return eventually(
      async () => assert.ok((this.last = await this.screen(pane)).includes(text), this.last) ?? true,
      `${pane} shows ${text}`,
    );
  }

  async paneIds() {
    return (await this.tmux("list-panes", "-a", "-F", "#{pane_id}")).split("\n");
  }
}

class WezTerm extends Terminal {
  kind = "WezTerm";

  /** Where WezTerm puts its sockets. On macOS it ignores XDG_RUNTIME_DIR. */
  get socketFolder() {
    return `${AS_MACOS ? `${this.home}/.local/share` : this.plain.XDG_RUNTIME_DIR}/wezterm`;
  }

  /** Starts one of WezTerm's programs, as from outside any terminal. */
  start(argv) {
    const env = { WEZTERM_PANE: undefined, WEZTERM_UNIX_SOCKET: undefined };
    // Without this variable, Linux's WezTerm puts its sockets where macOS's does.
    if (AS_MACOS) env.XDG_RUNTIME_DIR = undefined;
    return this.spawn(argv, { base: this.plain, env, stdout: "null", stderr: "null" });
  }

  /** Makes later calls come from the first pane of the WezTerm that is to listen on a socket. */
  async enter(socket) {
    const WEZTERM_UNIX_SOCKET = `${this.socketFolder}/${socket}`;
    this.env = this.plain = { ...this.plain, WEZTERM_UNIX_SOCKET, WEZTERM_PANE: "0", TERM_PROGRAM: "WezTerm" };
    await eventually(async () => (await this.rows()).length > 0, "WezTerm starts", START_TIMEOUT);
  }

  async boot() {
    this.server = this.start(["wezterm-mux-server"]);
    await this.enter("sock");
  }

  /** Makes later calls come from a program that the launcher started in a pane. */
  async launch(pane = 0) {
    this.env = await this.launched(pane);
  }

  async launched(pane) {
    // The server has V8 flags of its own, and a Deno that finds code cached under other flags compiles and stores it anew.
    // So the servers, and the launchers that start them, share a cache apart from that of every other program.
    const apart = { DENO_DIR: `${toolsBin()}/../server-cache`, DENO_V8_FLAGS: SERVER_V8_FLAGS };
    const printed = await this.ok(["claude-wez", "exec", "--", "env", "-0"], {
      base: this.plain,
      env: { ...apart, WEZTERM_PANE: `${pane}` },
    });
    const env = Object.fromEntries(
      printed.split("\0").filter(Boolean).map((entry) => entry.match(/^([^=]*)=(.*)$/s).slice(1)),
    );
    this.instance = env.CLAUDE_WEZ_INSTANCE;
    delete env.DENO_V8_FLAGS;
    return { ...env, DENO_DIR, PANE_PATH: env.PATH };
  }

  async quit() {
    this.server.kill("SIGKILL");
    await this.server.status;
  }

  /** As the user would, by hand. */
  cli(...args) {
    return this.ok(["wezterm", "cli", "--no-auto-start", ...args.map(String)], { base: this.plain });
  }

  async rows() {
    return JSON.parse(await this.cli("list", "--format", "json"));
  }
}

/** WezTerm's GUI on a display of its own. With the domain "unix", it is attached to a mux server that has the panes. */
export class WezTermGui extends WezTerm {
  constructor(home, domain) {
    super(home);
    this.domain = domain;
  }

  async boot() {
    this.desktop = new Desktop(this);
    this.plain.DISPLAY = await this.desktop.start();
    if (this.domain) await super.boot();
    this.gui = this.start(["wezterm-gui", ...this.domain ? ["connect", this.domain] : []]);
    this.guiSocket = `${this.socketFolder}/gui-sock-${this.gui.pid}`;
    if (!this.domain) {
      this.server = this.gui;
      await this.enter(`gui-sock-${this.gui.pid}`);
    }
    await eventually(async () => (await this.guiRows()).length > 0, "the GUI has a pane", START_TIMEOUT);
    await eventually(() => this.#hasKeyboard(), "the GUI has the keyboard", START_TIMEOUT);
  }

  /** WezTerm names a focused pane only once it has drawn a window that has the keyboard. */
  async #hasKeyboard() {
    const clients = JSON.parse(await this.#guiCli("list-clients", "--format", "json"));
    return clients.some((client) => client.focused_pane_id !== null) && await this.desktop.activeTitle();
  }

  #guiCli(...args) {
    const env = { WEZTERM_UNIX_SOCKET: this.guiSocket };
    return this.ok(["wezterm", "cli", "--no-auto-start", ...args], { base: this.plain, env });
  }

  /** The panes as the GUI believes them to be. Attached to a mux server, it has ids of its own for them. */
  async guiRows() {
    return JSON.parse(await this.#guiCli("list", "--format", "json"));
  }

  /** Types as the user would, with `delay` milliseconds between keys. A newline is Enter. */
  type(text, delay = 12) {
    return this.desktop.xdotool("type", "--delay", delay, "--", text.replaceAll("\n", "\r"));
  }

  /** Presses keys by their X11 names, such as `ctrl+c`. */
  press(...keys) {
    return this.desktop.xdotool("key", ...keys);
  }

  /** Writes a PNG of the whole display. A test that calls this also needs ImageMagick's `import`. */
  screenshot(path) {
    return this.ok(["import", "-window", "root", path], { base: this.plain });
  }

  async [Symbol.asyncDispose]() {
    await this.desktop?.stop();
    await super[Symbol.asyncDispose]();
  }
}

/** The stand-in's GUI, which needs no display. With a domain, it is attached to a mux server. */
class StandInGui extends WezTerm {
  constructor(home, domain) {
    super(home);
    this.domain = domain;
    this.plain.PATH = `${toolsBin().replace(/bin$/, "stand-in")}:${this.plain.PATH}`;
  }

  async boot() {
    this.server = this.start(["wezterm-mux-server", this.domain ? "--attached" : "--gui"]);
    this.gui = this.server;
    this.guiSocket = `${this.socketFolder}/gui-sock-${this.gui.pid}`;
    await this.enter(this.domain ? "sock" : `gui-sock-${this.gui.pid}`);
    await eventually(() => this.guiRows(), "the GUI starts");
  }

  async guiRows() {
    const env = { WEZTERM_UNIX_SOCKET: this.guiSocket };
    return JSON.parse(await this.ok(["wezterm", "cli", "list"], { base: this.plain, env }));
  }

  type(text) {
    return this.cli("type", "--", text.replaceAll("\n", "\r"));
  }

  /** Types one key whenever a pane opens, moves or closes, until some work is done. Gives the keys that were typed. */
  async typeThrough(work) {
    const keys = "abcdefghijklmnopqrstuvwxyz".repeat(20);
    await this.cli("type-at-each-change", "--", keys);
    await work();
    const untyped = await this.cli("type-at-each-change", "--", "");
    return keys.slice(0, keys.length - untyped.length);
  }
}

class Tmux extends Terminal {
  kind = "tmux";

  async [Symbol.asyncDispose]() {
    await this.run([REAL_TMUX, "-S", this.socket, "kill-server"]);
    await super[Symbol.asyncDispose]();
  }
}

export function configuration({ cols, rows, domain, lua }) {
  return `local wezterm = require 'wezterm'
local config = { initial_cols = ${cols}, initial_rows = ${rows}, default_prog = { '/bin/bash' },
  font_size = 9, max_fps = 10, cursor_blink_rate = 0, enable_wayland = false,
  check_for_updates = false, warn_about_missing_glyphs = false }
${domain ? `config.unix_domains = { { name = '${domain}', no_serve_automatically = true } }` : ""}
${lua}
return config
`;
}

/**
 * `lua` is run with the configuration in `config`. `gui` is "stand-in", or true for the real one, which needs what `GUI` in
 * needs.ts lists. `domain` needs `gui`.
 */
export async function startWezTerm(
  { cols = 200, rows = 50, home, launch = true, env = {}, gui, domain, lua = "" } = {},
) {
  const Gui = gui === "stand-in" ? StandInGui : WezTermGui;
  const terminal = gui ? new Gui(home, domain) : new WezTerm(home);
  Object.assign(terminal.plain, env);
  terminal.write(".wezterm.lua", configuration({ cols, rows, domain, lua }));
  try {
    await terminal.boot();
    if (launch) await terminal.launch();
  } catch (error) {
    await terminal[Symbol.asyncDispose]();
    throw error;
  }
  return terminal;
}

export async function startTmux({ cols = 200, rows = 50, home } = {}) {
  const terminal = new Tmux(home);
  terminal.plain.PANE_PATH = terminal.plain.PATH;
  const settings = ["set", "-g", "status", "off", ";", "set", "-g", "default-size", `${cols}x${rows}`, ";"];
  await terminal.ok([
    REAL_TMUX,
    "-u",
    "-f",
    "/dev/null",
    ...settings,
    "new-session",
    "-d",
    "-s",
    "wezterm",
    "/bin/bash",
  ]);
  const address = await terminal.ok([REAL_TMUX, "display", "-p", "#{socket_path},#{pid},0"]);
  terminal.socket = address.split(",")[0];
  terminal.env = { ...terminal.plain, TMUX: address, TMUX_PANE: "%0" };
  return terminal;
}

/** Declares a test for WezTerm and its twin for real tmux, which only test:all runs. */
export function testOnBoth(name, body, options = {}) {
  testOnWezTerm(`${name} (WezTerm)`, body, options);
  test(`${name} (tmux)`, { needs: [TEST_ALL, TMUX, options.needs ?? []] }, async () => {
    await using terminal = await startTmux(options);
    await body(terminal);
  });
}

/** The options are `startWezTerm`'s, and `needs` as in needs.ts. */
export function testOnWezTerm(name, body, options = {}) {
  test(name, {
    needs: [WEZTERM, options.gui === true ? GUI : [], options.gui === "stand-in" ? "perl" : [], options.needs ?? []],
  }, async () => {
    await using terminal = await startWezTerm(options);
    await body(terminal);
  });
}
