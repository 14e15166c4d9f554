// A program on a real pty, with a real terminal emulator.
import pty from "npm:@lydell/node-pty@1.1.0";
import xterm from "npm:@xterm/headless@6.0.0";
import { libc } from "../../lib/os/libc.ts";
import { basename } from "../../lib/os/paths.ts";
import { directoryOf, executableOf, findProcess } from "../../lib/os/processes.ts";
import { sleep } from "../../lib/os/wait.ts";

const SCROLLBACK = 3500;

export class Pane {
  #title;
  #writing = Promise.resolve();
  #isOpen = true;

  constructor(id, argv, { env, cwd, cols, rows, exited }) {
    this.id = id;
    this.screen = new xterm.Terminal({ cols, rows, scrollback: SCROLLBACK, allowProposedApi: true, logLevel: "off" });
    this.pty = pty.spawn(argv[0], argv.slice(1), { name: "xterm-256color", cols, rows, cwd, env, encoding: null });
    this.tty = this.pty.ptsName;
    this.pty.onData((bytes) => this.screen.write(bytes));
    this.pty.onExit(() => {
      this.#isOpen = false;
      exited(this);
    });
    this.screen.onData((answer) => this.write(answer));
    this.screen.onTitleChange((title) => this.#title = title);
  }

  get #foreground() {
    return findProcess(this.pty.pid)?.foreground ?? 0;
  }

  get title() {
    return this.#title ?? basename(executableOf(this.#foreground) ?? "wezterm");
  }

  get cwd() {
    const path = directoryOf(this.#foreground);
    return path ? `file://${path.split("/").map(encodeURIComponent).join("/")}` : "";
  }

  resize({ cols, rows }) {
    [cols, rows] = [Math.max(1, cols), Math.max(1, rows)];
    if (this.size?.cols === cols && this.size.rows === rows) return;
    this.size = { cols, rows };
    this.screen.resize(Math.max(2, cols), rows);
    try {
      this.pty.resize(cols, rows);
    } catch { /* Its program has just ended. */ }
  }

  /** Resolves once the tty has taken it all, which is never if its program doesn't read. */
  write(text) {
    return this.#writing = this.#writing.then(async () => {
      for (let rest = new TextEncoder().encode(text); rest.length > 0 && this.#isOpen;) {
        const count = Number(libc("write")(this.pty.fd, rest, BigInt(rest.length)));
        if (count > 0) rest = rest.subarray(count);
        else await sleep(1);
      }
    });
  }

  paste(text) {
    const clean = text.replaceAll("\x1b[201~", "");
    this.write(this.screen.modes.bracketedPasteMode ? `\x1b[200~${clean}\x1b[201~` : clean.replace(/\r?\n/g, "\r"));
  }

  kill() {
    this.pty.kill("SIGHUP");
  }
}
