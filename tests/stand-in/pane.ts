// A program on a real pty, with a real terminal emulator.
import pty from "npm:@lydell/node-pty@1.1.0";
import xterm from "npm:@xterm/headless@6.0.0";
import { libc } from "../../lib/os/libc.ts";
import { basename } from "../../lib/os/paths.ts";
import { directoryOf, executableOf, findProcess } from "../../lib/os/processes.ts";
import { sleep } from "../../lib/os/wait.ts";
import { encodeKey } from "./keys.ts";

const SCROLLBACK = 3500;

export class Pane {
  #title;
  #writing = Promise.resolve();
  #isOpen = true;
  #otherKeys = 0;
  /** How many rows have left the top of each screen's history. */
  #dropped = { normal: 0, alternate: 0 };

  constructor(id, argv, { env, cwd, size, exited }) {
    this.id = id;
    const [cols, rows] = [Math.max(2, size.cols), Math.max(1, size.rows)];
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
    this.screen.parser.registerCsiHandler({ prefix: ">", final: "m" }, ([resource, level = 0]) => {
      if (resource === 4) this.#otherKeys = level;
      return true;
    });
    this.#countDroppedRows();
    this.resize(size);
  }

  #countDroppedRows() {
    const { buffers } = this.screen._core;
    const watch = () => buffers.normal.lines.onTrim((count) => this.#dropped.normal += count);
    watch();
    buffers.alt.lines.onTrim((count) => this.#dropped.alternate += count);
    // A full reset drops the whole history, and gives the emulator new buffers.
    this.screen.parser.registerEscHandler({ final: "c" }, () => {
      this.#dropped.normal += buffers.normal.ybase;
      this.screen._core._inputHandler.fullReset();
      watch();
      return true;
    });
  }

  /** The number of the oldest row that is kept. A row keeps its number as it scrolls. */
  get oldestRow() {
    return this.#dropped[this.screen.buffer.active.type];
  }

  /** How many rows are kept above the screen. */
  get history() {
    return this.screen.buffer.active.baseY;
  }

  get cursor() {
    const { cursorX, cursorY } = this.screen.buffer.active;
    const isVisible = !this.screen._core.coreService.isCursorHidden;
    return { x: Math.min(cursorX, this.size.cols - 1), y: cursorY, isVisible };
  }

  /** Resolves once the output so far is on the screen. */
  drawn() {
    return new Promise((resolve) => this.screen.write("", resolve));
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

  resize(size) {
    const [cols, rows] = [Math.max(1, size.cols), Math.max(1, size.rows)];
    const isSame = this.size?.cols === cols && this.size.rows === rows;
    this.size = { ...size, cols, rows };
    if (isSame) return;
    this.screen.resize(Math.max(2, cols), rows);
    try {
      this.pty.resize(cols, rows);
    } catch { /* Its program has just ended. */ }
  }

  /** Resolves once the tty has taken it all, which is never if its program doesn't read. */
  write(data) {
    const bytes = typeof data === "string" ? new TextEncoder().encode(data) : data;
    return this.#writing = this.#writing.then(async () => {
      for (let rest = bytes; rest.length > 0 && this.#isOpen;) {
        const count = Number(libc("write")(this.pty.fd, rest, BigInt(rest.length)));
        if (count > 0) rest = rest.subarray(count);
        else await sleep(1);
      }
    });
  }

  paste(text) {
    const clean = text.replaceAll("\x1b[200~", "").replaceAll("\x1b[201~", "");
    this.write(this.screen.modes.bracketedPasteMode ? `\x1b[200~${clean}\x1b[201~` : clean.replace(/\r?\n/g, "\r"));
  }

  /** Like a paste, a key waits its turn without holding up anything else. */
  press(key, modifiers) {
    this.write(encodeKey(key, modifiers, this.#otherKeys));
  }

  kill() {
    this.pty.kill("SIGHUP");
  }
}
