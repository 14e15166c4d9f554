// The live inbox: draws the list of agents as it changes, and acts on the user's keys.
import type { AgentList } from "../agents/list.ts";
import { branchOf } from "../agents/project.ts";
import { type AgentRecord, needsUser, saidLine, teamsTogether, wantsLine } from "../agents/record.ts";
import { harmlessLine } from "../agents/text.ts";
import { readConfig } from "../config/config.ts";
import type { Connection } from "../connection/connection.ts";
import { readLines } from "../connection/panes.ts";
import type { Size } from "../layout/cell.ts";
import { jumpTo } from "../marks/jump.ts";
import type { Environment } from "../os/client.ts";
import { messageOf } from "../os/failure.ts";
import { out } from "../os/own-client.ts";
import { DEFAULT_SIZE, ownSize } from "../os/own-terminal.ts";
import { realHome } from "../os/users.ts";
import { sleep } from "../os/wait.ts";
import { findKind } from "../relay/names.ts";
import { restoreOffer } from "../restore/offer.ts";
import type { Frame } from "../tmux/terminal/frame.ts";
import { ENTER, LEAVE, redraw } from "../tmux/terminal/redraw.ts";
import { setVariable } from "../wezterm/sequences.ts";
import { Answering, type Sight } from "./answering.ts";
import { Deafness, type Key, keysOf } from "./keys.ts";
import { answerFrame, chosenIndex, idChosenBy, inboxFrame, type Item, matching, type View } from "./screen.ts";

const REDRAW_INTERVAL = 1000;
/** The Lua module hears of a variable only while its pane is open. */
const LUA_PAUSE = 100;
/** These keep the pane's title and give it ours, and put it back. WezTerm keeps none, and goes back to the program's name. */
const SET_TITLE = "\x1b[22;2t\x1b]2;inbox\x1b\\";
const UNSET_TITLE = "\x1b]2;\x1b\\\x1b[23;2t";

type Row = AgentRecord & Item;

/** What the inbox says while there is no agent, a sentence for each line. */
export async function emptyInbox({ address, client: { env } }: Connection): Promise<string[]> {
  const offer = address.backend === "wezterm" && readConfig(env).config.restore.enabled && await restoreOffer(env);
  return ["No pane is running an agent.", ...offer ? [offer] : []];
}

/** `explain` puts the rule that decided each state before what the agent wants. */
export function itemsOf(agents: AgentRecord[], env: Environment, explain: boolean = false): Row[] {
  const home = realHome(env);
  return teamsTogether(agents).map((record) => {
    const tags = [explain && harmlessLine(record.rule), record.isOrphan && "orphan", record.isMuted && "muted"];
    const remarks = [...tags.map((tag) => tag && `[${tag}]`), wantsLine(record) ?? saidLine(record)];
    return { ...record, branch: branchOf(record.directory, home), note: remarks.filter(Boolean).join(" ") };
  });
}

class Inbox {
  #all: Row[] = [];
  #empty: string[] = [];
  readonly #view: Omit<View, keyof Size>;
  readonly #deafness = new Deafness(true);
  #answering?: Answering;
  #drawn?: Frame;

  constructor(readonly list: AgentList, readonly explain: boolean) {
    this.#view = { colour: !list.connection.client.env.NO_COLOR, screen: [], filter: "" };
  }

  get #items(): Row[] {
    return matching(this.#all, this.#view.filter);
  }

  get #chosen(): Row | undefined {
    return this.#items[chosenIndex(this.#items, this.#view.chosen)];
  }

  get #sizedView(): View {
    return { ...ownSize() ?? DEFAULT_SIZE, ...this.#view };
  }

  #put(frame: Frame): void {
    out(redraw(this.#drawn, frame));
    this.#drawn = frame;
  }

  async draw(): Promise<void> {
    if (this.#answering) return;
    const { id, pane } = this.#chosen ?? {};
    const text = pane ? await readLines(this.list.connection, pane, 0).catch(() => "") : "";
    if (this.#answering || id !== this.#chosen?.id) return;
    this.#view.screen = text.split("\n");
    this.#put(inboxFrame(this.#items, this.#all.length > 0 ? ["No agent matches."] : this.#empty, this.#sizedView));
  }

  /** A terminal that has changed its size has moved what was drawn. */
  resize(): Promise<void> {
    this.#drawn = undefined;
    return this.draw();
  }

  async #show(agents: AgentRecord[]): Promise<void> {
    const { connection } = this.list;
    this.#all = itemsOf(agents, connection.client.env, this.explain);
    if (agents.length === 0) this.#empty = await emptyInbox(connection);
    await this.draw();
  }

  async follow(): Promise<void> {
    for await (const agents of this.list.changes()) await this.#show(agents);
  }

  /** Resolves when the user leaves. */
  async readKeys(): Promise<void> {
    for await (const key of keysOf(Deno.stdin.readable.values({ preventCancel: true }))) {
      if (this.#answering) this.#answering.take(key);
      else if (!this.#deafness.drops(key)) {
        if (this.#isLeaving(key)) return;
        await this.#press(key).catch((error) => this.#view.message = messageOf(error));
        this.draw();
      }
    }
  }

  #isLeaving({ text, isPaste }: Key): boolean {
    const { mode, filter } = this.#view;
    if (isPaste) return false;
    return text === "\x03" || text === "\x04" || (!mode && (text === "q" || (text === "\x1b" && filter === "")));
  }

  async #press(key: Key): Promise<void> {
    const view = this.#view;
    const { mode } = view;
    const agent = this.#chosen;
    view.message = undefined;
    if (mode === "filter") return this.#editFilter(key);
    view.mode = undefined;
    if (mode === "help" || key.isPaste) return;
    if (key.text === "?") view.mode = "help";
    if (key.text === "/") view.mode = "filter";
    if (key.text === "\x1b") view.filter = "";
    view.chosen = idChosenBy(key.text, this.#items, view.chosen) ?? view.chosen;
    if (!agent) return;
    if (key.text === "\r" || key.text === "\n") await this.#goTo(agent);
    if (key.text === "a") this.#answer(agent).catch((error) => view.message = messageOf(error)).then(() => this.draw());
    if (key.text === "d") await this.#show(await this.list.now({ dismiss: agent.id }));
    if (key.text === "m") await this.#show(await this.list.now({ mute: [view.chosen = agent.id, !agent.isMuted] }));
  }

  #editFilter({ text, isPaste }: Key): void {
    const view = this.#view;
    if (isPaste || !/\p{Cc}/u.test(text)) view.filter += harmlessLine(text);
    else if (text === "\x7f" || text === "\b") view.filter = view.filter.replace(/.$/u, "");
    else if (text === "\x15" || text === "\x1b") view.filter = "";
    else view.chosen = idChosenBy(text, this.#items, view.chosen) ?? view.chosen;
    if (!isPaste && ["\r", "\n", "\x1b"].includes(text)) view.mode = undefined;
  }

  async #goTo(agent: Row): Promise<void> {
    await jumpTo(this.list.connection, () => agent);
  }

  async #answer(agent: Row): Promise<void> {
    const view = this.#view;
    view.chosen = agent.id;
    // A session in the background has no screen until a pane shows it.
    if (agent.pane === "") return await this.#goTo(agent);
    const show = (sight: Sight): boolean => {
      const frame = answerFrame(this.#items, agent.title, sight, this.#sizedView);
      if (frame) this.#put(frame);
      return frame !== undefined;
    };
    this.#answering = new Answering(this.list.connection, agent, findKind(this.list, agent.kind), show);
    const ending = await this.#answering.run().finally(() => {
      this.#answering = undefined;
      this.#deafness.begin("long");
    });
    if (ending === "left" || ending === "answered") this.#deafness.begin(ending === "left" ? "none" : "brief");
    if (ending === "changed") view.message = `${agent.title} has moved on; keys stay here`;
    if (ending === "answered") {
      const next = this.#items.find(({ id, status, isMuted }) => id !== agent.id && needsUser(status) && !isMuted);
      view.chosen = next?.id ?? agent.id;
    }
    if (ending !== "too large") return;
    view.message = "Too large to show; going to its pane";
    await this.draw();
    // In the agent's own pane, a key that is on its way would be an answer.
    await this.#deafness.quiet();
    await this.#goTo(agent);
  }
}

/** Takes over the terminal, and ends the process when the user leaves. */
export async function showInbox(list: AgentList, explain: boolean): Promise<void> {
  const inbox = new Inbox(list, explain);
  const hasKeyboard = Deno.stdin.isTerminal();
  const quit = async (): Promise<void> => {
    out(setVariable("inbox", ""));
    await sleep(LUA_PAUSE);
    Deno.exit(0);
  };
  addEventListener("unload", () => {
    out(LEAVE + UNSET_TITLE + setVariable("inbox", ""));
    if (hasKeyboard) Deno.stdin.setRaw(false);
  });
  out(ENTER + SET_TITLE + setVariable("inbox", "open"));
  Deno.addSignalListener("SIGINT", quit);
  Deno.addSignalListener("SIGTERM", quit);
  Deno.addSignalListener("SIGWINCH", () => inbox.resize());
  setInterval(() => inbox.draw(), REDRAW_INTERVAL);
  if (hasKeyboard) Deno.stdin.setRaw(true);
  await Promise.all([inbox.follow(), hasKeyboard && inbox.readKeys().then(quit)]);
}
