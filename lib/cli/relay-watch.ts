// `relay list --watch`: the table of agents, kept up to date.
import type { Connection } from "../connection/connection.ts";
import { listPanes, ownPane } from "../connection/panes.ts";
import { encode } from "../os/bytes.ts";
import { out } from "../os/own-client.ts";
import { writeAll } from "../os/streams.ts";
import { sleep } from "../os/wait.ts";
import type { Agent } from "../relay/agent.ts";
import { type AgentListing, listingOf, Roster } from "../relay/roster.ts";
import { agentTable, liveLines, NO_AGENTS } from "./relay-list.ts";

const INTERVAL = 1000;
/** These go to the alternate screen and hide the cursor, and undo both. */
const ENTER = "\x1b[?1049h\x1b[?25l";
const LEAVE = "\x1b[?25h\x1b[?1049l";
const QUIT_KEYS = encode("q\x03\x04");

type Look = () => Promise<AgentListing[]>;

/** For a pipe or a file: a plain table whenever a state or a name has changed, until the reader has had enough. */
async function printChanges(look: Look, explain: boolean): Promise<void> {
  let printed: string | undefined;
  while (true) {
    const all = await look();
    const summary = JSON.stringify(all.map((agent) => ({ ...agent, seconds: 0 })));
    try {
      if (summary !== printed) {
        writeAll(Deno.stdout, `${all.length > 0 ? agentTable(all, explain) : `${NO_AGENTS}\n`}\n`);
      }
    } catch (error) {
      if (error instanceof Deno.errors.BrokenPipe) return;
      throw error;
    }
    printed = summary;
    await sleep(INTERVAL);
  }
}

async function quitKey(): Promise<void> {
  for await (const bytes of Deno.stdin.readable.values({ preventCancel: true })) {
    if (bytes.some((byte) => QUIT_KEYS.includes(byte))) return;
  }
}

async function drawLive(look: Look, colour: boolean, explain: boolean): Promise<void> {
  let all = await look();
  let drawn = "";
  const draw = (): void => {
    const { columns: width, rows: height } = Deno.consoleSize();
    const lines = liveLines(all, { width, height, colour, explain });
    // Each row is cleared before it is written, since clearing after a full row would take its last cell.
    const frame = Array.from({ length: height }, (_, y) => `\x1b[${y + 1}H\x1b[2K${lines[y] ?? ""}`).join("");
    if (frame !== drawn) out(frame);
    drawn = frame;
  };
  const hasKeyboard = Deno.stdin.isTerminal();
  const restore = (): void => {
    out(LEAVE);
    if (hasKeyboard) Deno.stdin.setRaw(false);
  };
  const quit = (): void => {
    restore();
    Deno.exit(0);
  };

  out(ENTER);
  Deno.addSignalListener("SIGINT", quit);
  Deno.addSignalListener("SIGTERM", quit);
  Deno.addSignalListener("SIGWINCH", () => {
    drawn = "";
    draw();
  });
  if (hasKeyboard) {
    Deno.stdin.setRaw(true);
    quitKey().then(quit, quit);
  }
  try {
    while (true) {
      draw();
      await sleep(INTERVAL);
      all = await look();
    }
  } finally {
    restore();
  }
}

export async function watchAgents(connection: Connection, agents: Agent[], explain: boolean): Promise<void> {
  const own = await ownPane(connection, await listPanes(connection));
  const roster = new Roster(connection, agents, { ignored: own?.id });
  const look: Look = async () => (await roster.look()).map(listingOf);
  if (Deno.stdout.isTerminal()) await drawLive(look, !connection.client.env.NO_COLOR, explain);
  else await printChanges(look, explain);
}
