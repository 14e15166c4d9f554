// `claude-wez inbox`: who wants what, as a live list or printed once. It types into no agent.
import { connect } from "../connection/connect.ts";
import type { Connection } from "../connection/connection.ts";
import { ancestralPane, findPane, listPanes } from "../connection/panes.ts";
import type { Client } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { err, out } from "../os/own-client.ts";
import { DEFAULT_SIZE, ownSize } from "../os/own-terminal.ts";
import { realHome } from "../os/users.ts";
import { sleep } from "../os/wait.ts";
import type { Agent } from "../agents/kind.ts";
import { harmlessLine } from "../relay/envelope.ts";
import { jumpToPane } from "../marks/jump.ts";
import { branchOf } from "../agents/project.ts";
import { type AgentRecord, recordsOf, teamsTogether, wantsLine } from "../agents/record.ts";
import { Roster } from "../agents/tracker.ts";
import { restoreOffer } from "../restore/offer.ts";
import { parseArguments } from "./arguments.ts";
import { readConfig } from "../config/config.ts";
import { chosenIndex, inboxLines, type Item, paneChosenBy } from "../inbox/screen.ts";
import { agentsFrom } from "./relay-list.ts";
import { duration, json, table } from "../inbox/table.ts";
import { INBOX } from "./usage/inbox.ts";

const INTERVAL = 1000;
/** These go to the alternate screen, hide the cursor and stop lines from wrapping, and undo all that. */
const ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l";
const LEAVE = "\x1b[?7h\x1b[?25h\x1b[?1049l";
/** An escape sequence, or any other character with or without Alt. */
const KEY = /\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|\x1b?./gsu;
const QUIT_KEYS = ["q", "\x03", "\x04", "\x1b"];

type Entry = AgentRecord & Item;

/** What the inbox says while there is no agent, a sentence for each line. */
async function emptyInbox({ address, client: { env } }: Connection): Promise<string[]> {
  const offer = address.backend === "wezterm" && readConfig(env).config.restore.enabled && await restoreOffer(env);
  return ["No pane is running an agent.", ...offer ? [offer] : []];
}

/** `explain` puts the rule that decided each state before what the agent wants. */
async function entriesOf(roster: Roster, explain: boolean): Promise<Entry[]> {
  const all = await roster.look();
  const home = realHome(roster.connection.client.env);
  return teamsTogether(recordsOf(all)).map((record) => {
    const { screen, rule, orphan } = all.find(({ pane }) => pane.id === record.pane)!;
    const remarks = [explain && `[${harmlessLine(rule)}]`, orphan && "[orphan]", wantsLine(record)];
    return {
      ...record,
      branch: branchOf(record.directory, home),
      note: remarks.filter(Boolean).join(" "),
      screen: screen.rows.map(({ text }) => text),
    };
  });
}

function asJson(entry: Entry): object {
  const { pane, title, kind, status, directory, branch = null } = entry;
  const since = new Date(entry.since).toISOString();
  return { pane, title, kind, status, wants: wantsLine(entry) ?? null, directory, branch, since };
}

function asTable(entries: Entry[]): string {
  const rows = entries.map(({ pane, title, status, since, branch = "-", note = "" }) =>
    [pane, title, status, duration((Date.now() - since) / 1000), branch, note].map(harmlessLine)
  );
  return table([["PANE", "TITLE", "STATUS", "FOR", "BRANCH", "WANTS"], ...rows]);
}

class LiveInbox {
  #entries: Entry[] = [];
  #empty: string[] = [];
  #chosen?: string;
  #message?: string;
  #drawn = "";

  constructor(readonly roster: Roster, readonly explain: boolean) {}

  async look(): Promise<void> {
    this.#entries = await entriesOf(this.roster, this.explain);
    if (this.#entries.length === 0) this.#empty = await emptyInbox(this.roster.connection);
  }

  draw(isForced: boolean = false): void {
    const colour = !this.roster.connection.client.env.NO_COLOR;
    const view = { ...ownSize() ?? DEFAULT_SIZE, colour, chosen: this.#chosen, message: this.#message };
    const lines = inboxLines(this.#entries, this.#empty, view);
    // Each row is cleared before it is written, since clearing after a full row would take its last cell.
    const frame = lines.map((line, y) => `\x1b[${y + 1}H\x1b[2K${line}`).join("");
    if (isForced || frame !== this.#drawn) out(frame);
    this.#drawn = frame;
  }

  /** Returns when the user leaves. */
  async readKeys(): Promise<void> {
    for await (const text of Deno.stdin.readable.pipeThrough(new TextDecoderStream(), { preventCancel: true })) {
      for (const [key] of text.matchAll(KEY)) {
        if (QUIT_KEYS.includes(key)) return;
        this.#message = undefined;
        this.#chosen = paneChosenBy(key, this.#entries, this.#chosen) ?? this.#chosen;
        if (key === "\r" || key === "\n") await this.#goToChosen();
      }
      this.draw();
    }
  }

  async #goToChosen(): Promise<void> {
    const { connection } = this.roster;
    const entry = this.#entries[chosenIndex(this.#entries, this.#chosen)];
    try {
      if (entry) await jumpToPane(connection, await findPane(connection, entry.pane));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.#message = error.message;
    }
  }
}

/** Takes over the terminal, and ends the process when the user leaves. */
export async function showInbox(connection: Connection, agents: Agent[], explain: boolean): Promise<void> {
  const own = ancestralPane(connection, await listPanes(connection));
  const inbox = new LiveInbox(new Roster(connection, agents, { ignored: own?.id }), explain);
  await inbox.look();
  const hasKeyboard = Deno.stdin.isTerminal();
  const restore = (): void => {
    out(LEAVE);
    if (hasKeyboard) Deno.stdin.setRaw(false);
  };
  const quit = (): void => {
    restore();
    Deno.exit(0);
  };
  const refresh = async (): Promise<void> => {
    while (true) {
      inbox.draw();
      await sleep(INTERVAL);
      await inbox.look();
    }
  };

  out(ENTER);
  Deno.addSignalListener("SIGINT", quit);
  Deno.addSignalListener("SIGTERM", quit);
  Deno.addSignalListener("SIGWINCH", () => inbox.draw(true));
  if (hasKeyboard) Deno.stdin.setRaw(true);
  try {
    await Promise.race([refresh(), ...hasKeyboard ? [inbox.readKeys().then(quit)] : []]);
  } finally {
    restore();
  }
}

export async function inbox(client: Client, args: string[]): Promise<number> {
  const { flags } = parseArguments(args, INBOX);
  const agents = agentsFrom(client, flags.registry);
  const connection = await connect(client);
  if (!flags.json && Deno.stdout.isTerminal()) {
    await showInbox(connection, agents, false);
    return 0;
  }
  const entries = await entriesOf(new Roster(connection, agents), false);
  if (flags.json) out(json(entries.map(asJson)));
  else if (entries.length > 0) out(asTable(entries));
  else err(`${(await emptyInbox(connection)).join("\n")}\n`);
  return 0;
}
