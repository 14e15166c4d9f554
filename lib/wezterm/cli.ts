import { decode } from "../os/bytes.ts";
import type { Client, Environment } from "../os/client.ts";
import { run } from "../os/exec.ts";
import { Failure, systemReason } from "../os/failure.ts";
import { dirname, searchPath, which } from "../os/paths.ts";
import { ownExecutables } from "../os/processes.ts";
import { scaled, sleep, within } from "../os/wait.ts";
import { trace } from "../store/trace.ts";
import { ANSWER_TIMEOUT, Refused, Silent, unlessRefused, Unreachable } from "./errors.ts";
import type { Frame } from "./frames.ts";
import {
  parsePanes,
  parseRows,
  type WezClient,
  type WezPane,
  type WezPaneId,
  type WezTabId,
  type WezWindowId,
} from "./listing.ts";
import { kill, LISTINGS, measure, type Measures, type Message, Protocol, readMeasures, tabTitle } from "./protocol.ts";
import type { ListingSources, Shortcuts } from "./shortcuts.ts";
import { isListening } from "./sockets.ts";

const VERSION_TIMEOUT = 5000;
/** A read is simply asked again, so these are its tries. Together they make up ANSWER_TIMEOUT. */
const READ_TIMEOUTS = [1000, 4000, 15_000, ANSWER_TIMEOUT - 20_000];
/** After this long, whoever asked for a change looks whether it was made. */
const CHANGE_TIMEOUT = 15_000;
/**
 * WezTerm renders each pane that prints for each open connection, and reads a connection's request only when it has no
 * such work. With enough output it may never get there, or to anyone else's, until that connection closes. So a request
 * that can safely be made twice first gets these short tries, with a rest after each in which others get their answers.
 */
const BRIEF_TRIES = [200, 200, 200, 200, 200, 200, 400, 400, 400, 800, 800, 1600];
const REST = 700;
const REPEATABLE: Message["name"][] = ["panes", "clients", "lines", "measure", "title"];
const USUAL_FOLDERS = ["/Applications/WezTerm.app/Contents/MacOS", "/opt/homebrew/bin", "/usr/local/bin", "/usr/bin"];

const SERVERS = /\/wezterm-(gui|mux-server)$/;

export type Side = "left" | "right" | "top" | "bottom";
/** Where a new tab goes: into a window, or into a new window of a workspace. */
export type Home = { window: WezWindowId } | { workspace: string; size?: { width?: number; height?: number } };

/** The macOS app doesn't put `wezterm` on PATH, and desktop programs start their servers with a bare one. */
export function findWezTerm(env: Environment): string | undefined {
  const own = env.WEZTERM_EXECUTABLE_DIR;
  return which("wezterm", [...own ? [own] : [], ...searchPath(env), ...USUAL_FOLDERS]) ??
    which("wezterm", ownExecutables().filter((path) => SERVERS.test(path)).map(dirname));
}

export async function versionOf(program: string): Promise<string> {
  return decode((await run(program, ["--version"], { env: {}, timeout: VERSION_TIMEOUT })).stdout).trim();
}

function homeFlags(home: Home): CliWords {
  return "window" in home ? ["--window-id", home.window] : ["--new-window", `--workspace=${home.workspace}`];
}

type CliWords = (string | number)[];

interface CallOptions {
  input?: Uint8Array;
  timeout?: number;
  config?: string[];
}

/** One running WezTerm, driven through `wezterm cli` and its socket. Nothing else runs `wezterm`. */
export class WezTerm {
  /** Told of each `wezterm` process as it starts. */
  onStart?: (pid: number) => void;
  #program?: string;

  constructor(readonly socket: string, readonly client: Client, readonly shortcuts?: Shortcuts) {}

  async #call(words: CliWords, { input, timeout = CHANGE_TIMEOUT, config = [] }: CallOptions = {}): Promise<string> {
    const program = this.#program ??= findWezTerm(this.client.env);
    if (!program) throw new Unreachable("can't find the wezterm program on PATH or in WEZTERM_EXECUTABLE_DIR");
    // Without --no-auto-start, a dead socket starts a server.
    const args = [...config, "cli", "--no-auto-start", ...words.map(String)];
    const record = trace(this.client, "wezterm", args);
    const env = { ...this.client.env, WEZTERM_UNIX_SOCKET: this.socket };
    const options = { input, timeout: scaled(timeout, env), env, started: this.onStart };
    const output = await run(program, args, options).catch((error) => {
      throw new Failure(`can't run ${program}: ${systemReason(error)}`);
    });
    record(output.code);
    if (output.timedOut) throw new Silent(`${words[0]}`, timeout);
    if (output.code === 0) return decode(output.stdout);
    if (!await isListening(this.socket)) throw new Unreachable(`no server running on ${this.socket}`);
    const reason = decode(output.stderr).trim().split("\n").at(-1)!.replace(/^.*ERROR +\S+ +> |; terminating$/g, "");
    throw new Refused(`wezterm ${words[0]} failed: ${reason || `exit status ${output.code}`}`);
  }

  async #read(words: CliWords): Promise<string> {
    for (const timeout of READ_TIMEOUTS) {
      try {
        return await this.#call(words, { timeout });
      } catch (error) {
        if (!(error instanceof Silent)) throw error;
      }
    }
    throw new Silent(`${words[0]}`, ANSWER_TIMEOUT);
  }

  #sourcesOf<Row>(command: keyof typeof LISTINGS, parse: (json: string) => Row[]): ListingSources<Row> {
    return {
      program: this.#program ??= findWezTerm(this.client.env),
      bySocket: () => this.ask([LISTINGS[command]]),
      byProgram: async () => parse(await this.#read([command, "--format", "json"])),
    };
  }

  connect(): Promise<Protocol> {
    return Protocol.open(this.socket, this.client);
  }

  /** Sends requests on the socket, in one write. */
  async ask(requests: Message[]): Promise<Frame[]> {
    const { env } = this.client;
    for (const timeout of requests.every(({ name }) => REPEATABLE.includes(name)) ? BRIEF_TRIES : []) {
      const protocol = await this.connect();
      const answers = await within(scaled(timeout, env), protocol.ask(requests)).finally(() =>
        protocol[Symbol.dispose]()
      );
      if (answers) return answers;
      await sleep(scaled(REST, env));
    }
    using protocol = await this.connect();
    return await protocol.ask(requests);
  }

  async measure(pane: WezPaneId): Promise<Measures> {
    const [answer] = await this.ask([measure(pane)]);
    return readMeasures(answer);
  }

  async #newPane(words: CliWords, options?: CallOptions): Promise<WezPaneId> {
    const answer = (await this.#call(words, options)).trim();
    if (!/^\d+$/.test(answer)) throw new Refused(`wezterm ${words[0]} named no pane: ${answer.slice(0, 80)}`);
    return Number(answer) as WezPaneId;
  }

  list(): Promise<WezPane[]> {
    const sources = this.#sourcesOf("list", parsePanes);
    return this.shortcuts?.panes(sources) ?? sources.byProgram();
  }

  clients(): Promise<WezClient[]> {
    const sources = this.#sourcesOf("list-clients", parseRows<WezClient>);
    return this.shortcuts?.clients(sources) ?? sources.byProgram();
  }

  /** Opens a tab, and makes it the visible one of its window. */
  spawn(home: Home, near: WezPaneId | undefined, argv: string[]): Promise<WezPaneId> {
    const { width, height } = "size" in home && home.size || {};
    // The CLI takes a new window's size from its configuration. It drops our values if the user's Lua fails, as it may
    // outside the GUI, so that is left unread unless it has a size to give.
    const config = [
      ...width && height ? ["--skip-config"] : [],
      ...width ? [`--config=initial_cols=${width}`] : [],
      ...height ? [`--config=initial_rows=${height}`] : [],
    ];
    const from = near === undefined ? [] : ["--pane-id", near];
    // The default domain may be another machine, or a mux server. The caller's is the one that runs programs here.
    return this.#newPane(["spawn", ...from, "--domain-name=local", ...homeFlags(home), "--cwd", "/", "--", ...argv], {
      config,
    });
  }

  /** The caller checks the fit: with no room, WezTerm orphans the pane. */
  split(pane: WezPaneId, side: Side, cells: number, argv: string[]): Promise<WezPaneId> {
    return this.#newPane(["split-pane", "--pane-id", pane, `--${side}`, "--cells", cells, "--cwd", "/", "--", ...argv]);
  }

  /** The caller checks the fit, and that `moved` is in another tab: otherwise WezTerm loses it. */
  async moveBeside(pane: WezPaneId, side: Side, cells: number, moved: WezPaneId): Promise<void> {
    await this.#call(["split-pane", "--pane-id", pane, `--${side}`, "--cells", cells, "--move-pane-id", moved]);
  }

  async moveToNewTab(pane: WezPaneId, home: Home): Promise<void> {
    await this.#call(["move-pane-to-new-tab", "--pane-id", pane, ...homeFlags(home)]);
  }

  async zoom(pane: WezPaneId, zoomed: boolean): Promise<void> {
    await this.#call(["zoom-pane", "--pane-id", pane, zoomed ? "--zoom" : "--unzoom"]);
  }

  /** Slower than the request on the socket, so it is for a WezTerm that refuses that. */
  async activate(pane: WezPaneId): Promise<void> {
    await this.#call(["activate-pane", "--pane-id", pane]);
  }

  async kill(pane: WezPaneId): Promise<void> {
    if (await this.ask([kill(pane)]).catch(unlessRefused)) return;
    await this.#call(["kill-pane", "--pane-id", pane]);
  }

  async setTabTitle(tab: WezTabId, title: string): Promise<void> {
    if (await this.ask([tabTitle(tab, title)]).catch(unlessRefused)) return;
    await this.#call(["set-tab-title", "--tab-id", tab, "--", title]);
  }

  /** Typed text that outruns its reader freezes the whole of WezTerm. Only effects/input.ts may call this. */
  async send(pane: WezPaneId, input: Uint8Array, how: "type" | "paste"): Promise<void> {
    await this.#call(["send-text", "--pane-id", pane, ...how === "type" ? ["--no-paste"] : []], {
      input,
      timeout: ANSWER_TIMEOUT,
    });
  }

  /** Rows `first` to `last`, where 0 is the top of the screen and the scrollback is negative. */
  text(pane: WezPaneId, first: number, last: number, escapes: boolean = false): Promise<string> {
    const range = [`--start-line=${first}`, `--end-line=${last}`];
    return this.#read(["get-text", "--pane-id", pane, ...range, ...escapes ? ["--escapes"] : []]);
  }
}
