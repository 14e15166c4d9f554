// A private X display with a window manager, for WezTerm's GUI.
import { attempt } from "../../lib/os/failure.ts";
import { eventually } from "./assert.ts";

export class Desktop {
  constructor(sandbox) {
    this.sandbox = sandbox;
  }

  /** Gives the value for DISPLAY. */
  async start() {
    const { sandbox } = this;
    const xvfb = "exec Xvfb -displayfd 1 -nolisten tcp -screen 0 1600x1000x24 >../display";
    this.xvfb = sandbox.spawn(["/bin/sh", "-c", xvfb], { stdout: "null", stderr: "null" });
    const number = await eventually(() => sandbox.read("../display").match(/^\d+(?=\n)/), "Xvfb starts");
    this.env = { DISPLAY: `:${number[0]}` };
    // Without a window manager, no window is ever given the keyboard.
    const openbox = ["openbox", "--startup", "/bin/sh -c 'echo >../managed'"];
    sandbox.spawn(openbox, { env: this.env, stdout: "null", stderr: "null" });
    await eventually(() => sandbox.read("../managed"), "openbox starts");
    return this.env.DISPLAY;
  }

  xdotool(...args) {
    return this.sandbox.ok(["xdotool", ...args.map(String)], { env: this.env });
  }

  /** The title of the window that has the keyboard. Fails if none has. */
  activeTitle() {
    return this.xdotool("getactivewindow", "getwindowname");
  }

  /** Xvfb removes its socket from /tmp only if it is asked to end. */
  async stop() {
    attempt(() => this.xvfb.kill("SIGTERM"));
    await this.xvfb?.status;
  }
}
