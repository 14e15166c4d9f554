// A private terminal with a private HOME and one bash pane: a headless WezTerm, or a real tmux to compare with.
import { attempt } from "../../lib/os/failure.ts";
import { assert, eventually } from "./assert.ts";
import { GUI, test, TMUX } from "./needs.ts";
import { DENO_DIR, REAL_TMUX, scratchFolder, toolsBin } from "./tools.ts";

const decoder = new TextDecoder();
const SYSTEM = Deno.env.get("CLAUDE_WEZ_SYSTEM");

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

  async run(argv, { input, timeout = 120_000, ...options } = {}) {
    const child = this.spawn(argv, { ...options, stdin: input === undefined ? "null" : "piped" });
    if (input !== undefined) new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
    const timer = setTimeout(() => attempt(() => child.kill("SIGKILL")), timeout);
    const { code, stdout, stderr } = await child.output();
    clearTimeout(timer);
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

  async boot() {
    const { WEZTERM_PANE: _pane, WEZTERM_UNIX_SOCKET: _socket, ...base } = this.plain;
    this.server = this.spawn(["wezterm-mux-server"], { base, stdout: "null", stderr: "null" });
    const WEZTERM_UNIX_SOCKET = `${base.XDG_RUNTIME_DIR}/wezterm/sock`;
    this.env = this.plain = { ...base, WEZTERM_UNIX_SOCKET, WEZTERM_PANE: "0", TERM_PROGRAM: "WezTerm" };
    await eventually(async () => (await this.rows()).length > 0);
  }

  /** Makes later calls come from a program that the launcher started in a pane. */
  async launch(pane = 0) {
    this.env = await this.launched(pane);
  }

  async launched(pane) {
    const printed = await this.ok(["claude-wez", "exec", "--", "env", "-0"], {
      base: this.plain,
      env: { WEZTERM_PANE: `${pane}` },
    });
    const env = Object.fromEntries(
      printed.split("\0").filter(Boolean).map((entry) => entry.match(/^([^=]*)=(.*)$/s).slice(1)),
    );
    this.instance = env.CLAUDE_WEZ_INSTANCE;
    return { ...env, PANE_PATH: env.PATH };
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

class Tmux extends Terminal {
  kind = "tmux";

  async [Symbol.asyncDispose]() {
    await this.run([REAL_TMUX, "-S", this.socket, "kill-server"]);
    await super[Symbol.asyncDispose]();
  }
}

export async function startWezTerm({ cols = 200, rows = 50, home, launch = true, env = {} } = {}) {
  const terminal = new WezTerm(home);
  Object.assign(terminal.plain, env);
  terminal.write(
    ".wezterm.lua",
    `return { initial_cols = ${cols}, initial_rows = ${rows}, default_prog = { '/bin/bash' } }`,
  );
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

/** Declares a test for WezTerm and the same one for real tmux. */
export function testOnBoth(name, body, options = {}) {
  testOnWezTerm(`${name} (WezTerm)`, body, options);
  test(`${name} (tmux)`, { needs: [TMUX, options.needs ?? []] }, async () => {
    await using terminal = await startTmux(options);
    await body(terminal);
  });
}

/** The options are `startWezTerm`'s, and `needs` as in needs.ts. */
export function testOnWezTerm(name, body, options = {}) {
  test(name, { needs: [options.gui ? GUI : [], options.needs ?? []] }, async () => {
    await using terminal = await startWezTerm(options);
    await body(terminal);
  });
}
