// The server's side of an attached terminal: `--terminal VERB ARGUMENT`, where the argument and the answer are JSON. Each
// request is a call of its own, so a terminal outlives an upgrade of the server. terminal.ts makes them.
import type { Size } from "../../layout/cell.ts";
import { sendInput, Stalled } from "../../mux/effects/input.ts";
import { rectangleOf } from "../../mux/model/panes.ts";
import { withPopups } from "../../mux/model/popups.ts";
import {
  activePlace,
  addressOf,
  allPlaces,
  currentWindow,
  type PaneAddress,
  type State,
} from "../../mux/model/state.ts";
import type { Transaction } from "../../mux/transaction.ts";
import { decode, shortHash } from "../../os/bytes.ts";
import { isOnTty, ProcessTable } from "../../os/processes.ts";
import { clock } from "../../os/wait.ts";
import { unlessRefused } from "../../wezterm/errors.ts";
import { receiversOf } from "../commands/send-keys.ts";
import { controlOf, fitSession, removeControl, sessionOrNext, sizingTerminal } from "../control/clients.ts";
import { textAt } from "../options/lookup.ts";
import type { Call } from "../queue/call.ts";
import { runArguments } from "../queue/queue.ts";
import { encodeKey, parseKey } from "../syntax/keys.ts";
import { Watcher } from "../watcher/watcher.ts";
import type { Geometry } from "./frame.ts";

/** The longest that `view` waits. A server that is giving way to another waits for it in turn. */
const VIEW_TIMEOUT = 3000;
/** How often `view` looks at the state where there is no server to say that it has changed. */
const DIRECT_INTERVAL = 100;

/** What a terminal is to show. */
export interface View {
  window: Geometry;
  /** The window's panes that can be seen. */
  panes: PaneAddress[];
  /** What each prefix key sends. */
  prefixes: string[];
}

/** A terminal that is attached has a view. One that has ended has tmux's words for why, and one that never was has neither. */
export interface News {
  view?: View;
  ending?: string;
}

export interface Typing {
  kind: "type" | "paste";
  base64: string;
  /** The pane that it is for, if that is not to be the active one. */
  pane?: number;
}

/** A pane's program has stopped reading, after it took some bytes. */
export interface Stall {
  pane: number;
  delivered: number;
}

/** The argument and the answer of each request. */
export interface Requests {
  attach: [{ tty: string; size: Size; words: string[] }, void];
  /** Waits until the news has another stamp. */
  view: [{ stamp?: string }, News & { stamp: string }];
  resize: [Size, void];
  type: [Typing, Stall | undefined];
  /** `isDetaching` has the next view say so. Otherwise the terminal is gone at once. */
  leave: [{ isDetaching: boolean }, void];
}

type Handlers = {
  [Verb in keyof Requests]: (call: Call, given: Requests[Verb][0], watcher?: Watcher) => Promise<Requests[Verb][1]>;
};

/** Runs a command line. In a WezTerm pane it shows sessions on the desktop, and in any other tty it attaches that. */
async function attach(call: Call, { tty, size, words }: Requests["attach"][0]): Promise<void> {
  const table = new ProcessTable();
  await table.load();
  call.terminal = await call.transact(async (tx) => {
    await tx.list();
    const panes = allPlaces(tx.state).flatMap((
      { window, pane },
    ) => [pane, ...window.popups?.map((each) => each.pane) ?? []]);
    if (panes.some((pane) => pane.tty === tty)) return undefined;
    const ancestors = table.ancestry(call.client.pid);
    const host = panes.find((pane) => pane.tty && ancestors.some((process) => isOnTty(process, pane.tty!)));
    return { tty, size, name: call.client.env.TERM ?? "", host: host?.id };
  });
  await runArguments(call, words);
}

async function newsFor(call: Call, tx: Transaction): Promise<News> {
  const control = controlOf(tx.state, call.client.pid);
  if (!control) return {};
  const session = sessionOrNext(tx, control);
  if (!session || control.exit !== undefined) {
    removeControl(tx, control);
    return { ending: session ? `detached (from session ${session.name})` : "exited" };
  }
  if (sizingTerminal(tx.state, session) === control) await fitSession(tx, control);
  await tx.apply();
  // Listing WezTerm may have shown that the session has ended.
  if (!tx.state.sessions.includes(session)) return await newsFor(call, tx);

  const window = withPopups(currentWindow(session));
  const shown = window.panes.filter(({ id }) => !window.zoomed || id === window.active);
  const { width, height } = window.layout;
  const keys = ["prefix", "prefix2"].flatMap((option) => parseKey(textAt(tx, { session }, option)) ?? []);
  return {
    view: {
      window: { width, height, active: window.active, panes: shown.map((pane) => rectangleOf(window, pane)) },
      panes: shown.map(addressOf),
      prefixes: keys.flatMap((key) => encodeKey(key) ?? []),
    },
  };
}

async function view(call: Call, former: Requests["view"][0], server?: Watcher): Promise<Requests["view"][1]> {
  const deadline = clock() + VIEW_TIMEOUT;
  const watcher = server ?? new Watcher(call.instance, call.client, () => {});
  const interval = server ? VIEW_TIMEOUT : DIRECT_INTERVAL;
  const looks = watcher.looks(call.client.signal, () => ({ interval }));
  try {
    for (let seen: State | undefined;;) {
      const news = await call.transact((tx) => newsFor(call, tx));
      const stamp = shortHash(JSON.stringify(news));
      if (stamp !== former.stamp || clock() >= deadline) return { ...news, stamp };
      for (const before = seen; seen === before && clock() < deadline;) {
        seen = (await looks.next()).value?.state;
        call.client.signal.throwIfAborted();
      }
    }
  } finally {
    await looks.return(undefined);
  }
}

function resize(call: Call, size: Size): Promise<void> {
  return call.transact(({ state }) => {
    const control = controlOf(state, call.client.pid);
    if (!control?.terminal) return;
    control.size = size;
    control.terminal.sized = state.next.serial++;
  });
}

/** The panes that a terminal's keys go to. The active one is first. */
function receiversFor(call: Call, tx: Transaction, wanted: number | undefined): PaneAddress[] {
  const control = controlOf(tx.state, call.client.pid);
  const session = tx.state.sessions.find(({ id }) => id === control?.session);
  if (!control || !session || control.flags.includes("read-only")) return [];
  const windows = wanted === undefined ? [currentWindow(session)] : session.windows;
  for (const window of windows.map(withPopups)) {
    const pane = wanted === undefined
      ? activePlace(session, window).pane
      : window.panes.find(({ id }) => id === wanted);
    if (!pane) continue;
    const isPopup = window.popups?.some((popup) => popup.pane.id === pane.id);
    const receivers = isPopup ? [addressOf(pane)] : receiversOf(tx, { window, pane });
    // Keys for the pane that the terminal itself is in would come back to it, and go round for ever.
    return receivers.filter(({ id }) => id !== control.terminal?.host)
      .toSorted((a, b) => Number(b.id === pane.id) - Number(a.id === pane.id));
  }
  return [];
}

async function type(call: Call, { kind, base64, pane: wanted }: Typing): Promise<Stall | undefined> {
  const [pane, ...others] = await call.transact((tx) => receiversFor(call, tx, wanted));
  if (!pane) return undefined;
  /** Gives how many bytes the pane took. */
  const send = async (receiver: PaneAddress, bytes: Uint8Array): Promise<number> => {
    // WezTerm pastes only UTF-8.
    const text = kind === "paste" ? decode(bytes).toWellFormed() : decode(bytes);
    try {
      await sendInput(call.instance, call.wezterm, receiver, text, kind === "paste" ? "paste" : "raw");
    } catch (error) {
      if (error instanceof Stalled) return Math.min(error.delivered, bytes.length);
      unlessRefused(error);
    }
    return bytes.length;
  };
  const bytes = Uint8Array.fromBase64(base64);
  const delivered = await send(pane, bytes);
  for (const other of others) await send(other, bytes.subarray(0, delivered));
  return delivered < bytes.length ? { pane: pane.id, delivered } : undefined;
}

function leave(call: Call, { isDetaching }: Requests["leave"][0]): Promise<void> {
  return call.transact((tx) => {
    const control = controlOf(tx.state, call.client.pid);
    if (control && isDetaching) control.exit = "";
    else if (control) removeControl(tx, control);
  });
}

const HANDLERS: Handlers = { attach, view, resize, type, leave };

export async function serveTerminal(call: Call, [verb, json]: string[], watcher?: Watcher): Promise<void> {
  const answer = await HANDLERS[verb as keyof Requests](call, JSON.parse(json), watcher);
  if (answer !== undefined) call.print(JSON.stringify(answer));
}
