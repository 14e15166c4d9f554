// Runs a command in a pty that is no pane's, as an editor or a session manager does, and emulates its terminal.
import pty from "npm:@lydell/node-pty@1.1.0";
import xterm from "npm:@xterm/headless@6.0.0";
import { attempt } from "../../lib/os/failure.ts";
import { libc } from "../../lib/os/libc.ts";
import { sleep } from "../../lib/os/wait.ts";
import { assert, eventually } from "./assert.ts";

export class Embedded {
  /** How many bytes the command has written. */
  written = 0;
  /** Its exit status, once it has one. */
  status;

  /** `script` is for `sh -c`. */
  constructor(terminal, script, { cols = 90, rows = 25, env = {} } = {}) {
    const variables = Object.entries({ ...terminal.env, ...env }).filter(([, value]) => value !== undefined);
    const options = { cols, rows, cwd: terminal.home, env: Object.fromEntries(variables), encoding: null };
    this.screen = new xterm.Terminal({ cols, rows, allowProposedApi: true, logLevel: "off" });
    this.pty = pty.spawn("/bin/sh", ["-c", script], { name: "xterm-256color", ...options });
    this.pty.onData((bytes) => {
      this.written += bytes.length;
      this.screen.write(bytes);
    });
    this.pty.onExit(({ exitCode, signal }) => this.status = signal ? 128 + signal : exitCode);
  }

  get text() {
    const { active } = this.screen.buffer;
    const rowAt = (_, y) => active.getLine(active.baseY + y).translateToString(true).trimEnd();
    return Array.from({ length: this.screen.rows }, rowAt).join("\n").trimEnd();
  }

  /** Resolves once the pty has taken it all. node-pty's own write pauses for long when the pty is full. */
  async type(data) {
    let rest = typeof data === "string" ? new TextEncoder().encode(data) : data;
    while (rest.length > 0 && this.status === undefined) {
      const count = Number(libc("write")(this.pty.fd, rest, BigInt(rest.length)));
      if (count > 0) rest = rest.subarray(count);
      else await sleep(1);
    }
  }

  resize(cols, rows) {
    this.screen.resize(cols, rows);
    this.pty.resize(cols, rows);
  }

  shows(text) {
    return eventually(() => assert.ok(this.text.includes(text), this.text) ?? true, `the pty shows ${text}`);
  }

  async ended() {
    await eventually(() => assert.notEqual(this.status, undefined, this.text) ?? true, "the command ends");
    return this.status;
  }

  /** Closes the pty under the command. */
  close() {
    this.pty.destroy();
  }

  async [Symbol.asyncDispose]() {
    if (this.status === undefined) attempt(() => this.pty.kill("SIGKILL"));
    await this.ended();
  }
}
