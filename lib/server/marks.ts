// Keeps a marker (lib/relay/marks/) running while there are agents. The relay's code would make the server too large, so
// all that the server does is to notice a program that it hasn't met, and to start a marker to see what it is.
import { allPlaces } from "../mux/model/state.ts";
import { SERVER_V8_FLAGS } from "../mux/server-process.ts";
import type { Transaction } from "../mux/transaction.ts";
import { decode } from "../os/bytes.ts";
import { onlyEnvironment } from "../os/exec.ts";
import { stat } from "../os/paths.ts";
import { ownCommand } from "../os/self.ts";
import { sleep } from "../os/wait.ts";
import { Lookout, type Program } from "../relay/marks/lookout.ts";
import { recordPath, type Report } from "../relay/marks/process.ts";
import { settingsStamp } from "../store/settings.ts";
import type { Call } from "../tmux/queue/call.ts";
import type { Listener } from "./watch.ts";

const INTERVAL = 2000;
/** The pause doubles with each marker in a row that fails, up to this. */
const LONGEST_PAUSE = 60_000;
/** Programs are named on the marker's command line, so this many are asked about at a time. */
const MAX_ASKED = 100;

function kindOf({ names }: Program): string {
  return names.join("\0");
}

function identityOf(program: Program): string {
  return `${program.pid} ${kindOf(program)}`;
}

/** The marker ends when its input does, so it outlives no server, however that ends. */
async function runMarker({ instance, client }: Call, programs: Program[]): Promise<Report> {
  const [program, ...args] = ownCommand();
  const marker = new Deno.Command(program, {
    args: [...args, "--marker", instance.path, JSON.stringify(programs.map(({ names }) => names))],
    ...onlyEnvironment({ ...client.env, DENO_V8_FLAGS: SERVER_V8_FLAGS }),
    stdin: "piped",
    stdout: "piped",
    stderr: "null",
  }).spawn();
  try {
    return JSON.parse(decode((await marker.output()).stdout));
  } finally {
    await marker.stdin.close().catch(() => {});
  }
}

export class Marks implements Listener {
  readonly #lookout = new Lookout();
  /** The kinds of program that no agent is, such as an editor. */
  readonly #otherKinds = new Set<string>();
  /** Running programs that have an agent's name, and in which a marker found no agent. */
  #dismissed = new Set<string>();
  /** The settings that all this was learned under. */
  #stamp = "";
  #ttys?: string[];
  #isOn = true;

  isListening(): boolean {
    return false;
  }

  /** The user may start an agent by hand at any time, and nothing would start a server for it. */
  isBusy(): boolean {
    return this.#isOn;
  }

  follow(call: Call, { state }: Transaction): void {
    const isFirst = this.#ttys === undefined;
    this.#ttys = allPlaces(state).flatMap(({ pane }) => pane.tty ?? []);
    if (isFirst) this.#run(call);
  }

  async #run(call: Call): Promise<never> {
    let pause = INTERVAL;
    while (true) {
      try {
        await this.#check(call);
        pause = INTERVAL;
      } catch {
        pause = Math.min(2 * pause, LONGEST_PAUSE);
      }
      await sleep(pause);
    }
  }

  /** Returns at once, unless it starts a marker. Then it returns when that has ended. */
  async #check(call: Call): Promise<void> {
    const stamp = settingsStamp(call.client.env);
    const hasNewSettings = stamp !== this.#stamp;
    if (hasNewSettings) {
      this.#otherKinds.clear();
      this.#dismissed.clear();
    }
    const unknown = this.#isOn || hasNewSettings ? this.#unknownPrograms() : [];
    const hasLeftovers = stat(recordPath(call.instance)) !== undefined;
    if (unknown.length === 0 && !hasNewSettings && !hasLeftovers) return;

    const { isOn, mayBeAgents, hasSeenAgent } = await runMarker(call, unknown);
    this.#stamp = stamp;
    this.#isOn = isOn;
    for (const [i, program] of unknown.entries()) {
      if (!mayBeAgents[i]) this.#otherKinds.add(kindOf(program));
      else if (!hasSeenAgent) this.#dismissed.add(identityOf(program));
    }
  }

  #unknownPrograms(): Program[] {
    const programs = this.#lookout.look(this.#ttys ?? []);
    this.#dismissed = this.#dismissed.intersection(new Set(programs.map(identityOf)));
    return programs
      .filter((program) => !this.#otherKinds.has(kindOf(program)) && !this.#dismissed.has(identityOf(program)))
      .slice(0, MAX_ASKED);
  }
}
