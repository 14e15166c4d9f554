// The live inbox: draws the list of agents as it changes, and acts on the user's keys.
import type { AgentList } from "../agents/list.ts";
import { branchOf } from "../agents/project.ts";
import { type AgentRecord, teamsTogether, wantsLine } from "../agents/record.ts";
import { harmlessLine } from "../agents/text.ts";
import { readConfig } from "../config/config.ts";
import type { Connection } from "../connection/connection.ts";
import { readLines } from "../connection/panes.ts";
import { jumpTo } from "../marks/jump.ts";
import type { Environment } from "../os/client.ts";
import { messageOf } from "../os/failure.ts";
import { out } from "../os/own-client.ts";
import { DEFAULT_SIZE, ownSize } from "../os/own-terminal.ts";
import { realHome } from "../os/users.ts";
import { restoreOffer } from "../restore/offer.ts";
import { chosenIndex, inboxLines, type Item, paneChosenBy, type View } from "./screen.ts";

const REDRAW_INTERVAL = 1000;
/** These go to the alternate screen, hide the cursor and stop lines from wrapping, and undo all that. */
const ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l";
const LEAVE = "\x1b[?7h\x1b[?25h\x1b[?1049l";
/** An escape sequence, or any other character with or without Alt. */
const KEY = /\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|\x1b?./gsu;
const QUIT_KEYS = ["q", "\x03", "\x04", "\x1b"];

/** What the inbox says while there is no agent, a sentence for each line. */
export async function emptyInbox({ address, client: { env } }: Connection): Promise<string[]> {
  const offer = address.backend === "wezterm" && readConfig(env).config.restore.enabled && await restoreOffer(env);
  return ["No pane is running an agent.", ...offer ? [offer] : []];
}

/** `explain` puts the rule that decided each state before what the agent wants. */
export function itemsOf(agents: AgentRecord[], env: Environment, explain: boolean = false): (AgentRecord & Item)[] {
  const home = realHome(env);
  return teamsTogether(agents).map((record) => {
    const remarks = [explain && `[${harmlessLine(record.rule)}]`, record.isOrphan && "[orphan]", wantsLine(record)];
    return { ...record, branch: branchOf(record.directory, home), note: remarks.filter(Boolean).join(" ") };
  });
}

/** Takes over the terminal, and ends the process when the user leaves. */
export async function showInbox(list: AgentList, explain: boolean): Promise<void> {
  const { connection } = list;
  const { env } = connection.client;
  const view: Pick<View, "chosen" | "message" | "screen"> = { screen: [] };
  let items: (AgentRecord & Item)[] = [];
  let empty: string[] = [];
  const chosen = (): AgentRecord | undefined => items[chosenIndex(items, view.chosen)];

  const draw = async (): Promise<void> => {
    const text = chosen() && await readLines(connection, chosen()!.pane, 0).catch(() => "");
    view.screen = text?.split("\n") ?? [];
    const lines = inboxLines(items, empty, { ...ownSize() ?? DEFAULT_SIZE, colour: !env.NO_COLOR, ...view });
    // Each row is cleared before it is written, since clearing after a full row would take its last cell.
    out(lines.map((line, y) => `\x1b[${y + 1}H\x1b[2K${line}`).join(""));
  };
  const follow = async (): Promise<void> => {
    for await (const agents of list.changes()) {
      items = itemsOf(agents, env, explain);
      if (items.length === 0) empty = await emptyInbox(connection);
      await draw();
    }
  };
  const readKeys = async (): Promise<void> => {
    for await (const text of Deno.stdin.readable.pipeThrough(new TextDecoderStream(), { preventCancel: true })) {
      for (const [key] of text.matchAll(KEY)) {
        if (QUIT_KEYS.includes(key)) return quit();
        view.message = undefined;
        view.chosen = paneChosenBy(key, items, view.chosen) ?? view.chosen;
        const agent = key === "\r" || key === "\n" ? chosen() : undefined;
        if (agent) await jumpTo(connection, () => agent).catch((error) => view.message = messageOf(error));
      }
      await draw();
    }
  };

  const hasKeyboard = Deno.stdin.isTerminal();
  const quit = (): void => Deno.exit(0);
  addEventListener("unload", () => {
    out(LEAVE);
    if (hasKeyboard) Deno.stdin.setRaw(false);
  });
  out(ENTER);
  Deno.addSignalListener("SIGINT", quit);
  Deno.addSignalListener("SIGTERM", quit);
  Deno.addSignalListener("SIGWINCH", draw);
  setInterval(draw, REDRAW_INTERVAL);
  if (hasKeyboard) Deno.stdin.setRaw(true);
  await Promise.all([follow(), hasKeyboard && readKeys()]);
}
