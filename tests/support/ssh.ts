// WezTerm's GUI with a HOME of its own, which reaches its panes through a private sshd on loopback.
import { attempt } from "../../lib/os/failure.ts";
import { readText, stat } from "../../lib/os/paths.ts";
import { userName } from "../../lib/os/users.ts";
import { eventually } from "./assert.ts";
import { Desktop } from "./desktop.ts";
import { GUI, need } from "./needs.ts";
import { configuration, WezTermGui } from "./terminal.ts";
import { findProgram } from "./tools.ts";

const SSHD = findProgram("sshd") ?? "/usr/sbin/sshd";
const START_TIMEOUT = 60_000;

export const SSH = [
  GUI,
  "ssh-keygen",
  need("sshd", stat(SSHD)),
  need("/run/sshd, without which root's sshd doesn't start", Deno.uid() !== 0 || stat("/run/sshd")),
];

function freePort() {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

class WezTermOverSsh extends WezTermGui {
  /** Takes only the test's own key, and gives each command the private environment. Gives the port. */
  async #startSshd() {
    const { home } = this;
    const port = freePort();
    for (const key of ["host", "user"]) await this.ok(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key]);
    const variables = Object.entries(this.plain).map(([name, value]) => `"${name}=${value}"`);
    const settings = this.write(
      "sshd_config",
      `ListenAddress 127.0.0.1:${port}
HostKey ${home}/host
AuthorizedKeysFile ${home}/user.pub
AuthenticationMethods publickey
StrictModes no
PermitUserRC no
PidFile none
SetEnv ${variables.join(" ")}
`,
    );
    this.write("known_hosts", `[127.0.0.1]:${port} ${this.read("host.pub")}`);
    this.spawn([SSHD, "-D", "-f", settings, "-E", `${home}/sshd.log`], { stdout: "null", stderr: "null" });
    await eventually(() => this.read("sshd.log").includes("Server listening"), "sshd listens");
    return port;
  }

  async boot(size) {
    const { home } = this;
    this.write(".wezterm.lua", configuration({ ...size, lua: "" }));
    const port = await this.#startSshd();
    const lua = `config.ssh_domains = {
  { name = 'dev', remote_address = '127.0.0.1:${port}', username = '${userName()}', no_agent_auth = true,
    ssh_option = { identityfile = '${home}/user', userknownhostsfile = '${home}/known_hosts' } },
}`;
    this.write("../desk/.wezterm.lua", configuration({ ...size, lua }));
    const desk = `${this.scratch}/desk`;
    this.desktop = new Desktop(this);
    this.plain.DISPLAY = await this.desktop.start();
    const env = { HOME: desk, XDG_RUNTIME_DIR: desk };
    this.gui = this.spawn(["wezterm-gui", "connect", "dev"], { env, stdout: "null", stderr: "null" });
    this.guiSocket = `${desk}/wezterm/gui-sock-${this.gui.pid}`;
    // The connection itself starts the mux server.
    await this.enter("sock");
    const hasKeyboard = async () =>
      JSON.parse(await this.cli("list-clients", "--format", "json")).some((each) => each.focused_pane_id !== null);
    await eventually(hasKeyboard, "the GUI has the keyboard", START_TIMEOUT);
  }

  async [Symbol.asyncDispose]() {
    attempt(() => this.gui.kill("SIGKILL"));
    const server = Number(readText(`${this.socketFolder}/pid`));
    if (server > 0) attempt(() => Deno.kill(server, "SIGKILL"));
    await super[Symbol.asyncDispose]();
  }
}

export async function startWezTermOverSsh(size) {
  const terminal = new WezTermOverSsh();
  try {
    await terminal.boot(size);
    await terminal.launch();
  } catch (error) {
    await terminal[Symbol.asyncDispose]();
    throw error;
  }
  return terminal;
}
