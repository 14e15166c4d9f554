// The server's side of an attached terminal: `--terminal VERB ARGUMENT`, where the argument and the answer are JSON. Each
// request is a call of its own, so a terminal outlives an upgrade of the server. terminal.ts makes them.
import type { Size } from "../../layout/cell.ts";
import { MAX_BUFFER } from "../../mux/buffers.ts";
import type { Input } from "../../mux/effects/held-input.ts";
import { offerInput } from "../../mux/effects/input.ts";
import { rectangleOf } from "../../mux/model/panes.ts";
import { withPopups } from "../../mux/model/popups.ts";
import { activePlace, addressOf, currentWindow, type PaneAddress, type State } from "../../mux/model/state.ts";
import type { Transaction } from "../../mux/transaction.ts";
import { shortHash } from "../../os/bytes.ts";
import { isOnTty, ProcessTable } from "../../os/processes.ts";
import { readInput } from "../../os/streams.ts";
import { clock } from "../../os/wait.ts";
import { unlessRefused } from "../../wezterm/errors.ts";
import { controlOf, fitSession, removeControl, sessionOrNext, sizingTerminal } from "../control/clients.ts";
import { textAt } from "../options/lookup.ts";
import type { Call } from "../queue/call.ts";
import { encodeKey, parseKey } from "../syntax/keys.ts";
import { receiversOf } from "../targets/selection.ts";
import { Watcher } from "../watcher/watcher.ts";
import type { Geometry } from "./frame.ts";

/** The longest that `view` waits. A server that is giving way to another waits for it in turn. */
const VIEW_TIMEOUT = 3000;
/** How often `view` looks at the state where there is no server to say that it has changed. */
const DIRECT_INTERVAL = 100;

/** The tty that is a caller's input. */
export interface CallersTty {
  tty: string;
  size: Size;
}

/** What a terminal is to show. */
export interface View {
  window: Geometry;
  /** The window's panes that can be seen. */
  panes: PaneAddress[];
  /** What each prefix key sends. */
  prefixes: string[];
  isReadOnly: boolean;
}

/** A terminal that is attached has a view. One that has ended has tmux's words for why, and one that never was has neither. */
export interface News {
  view?: View;
  ending?: string;
}

/** The argument and the answer of each request. */
export interface Requests {
  /** Waits until the news has another stamp. */
  view: [{ stamp?: string }, News & { stamp: string }];
  resize: [Size, void];
  /** The pieces' bytes are the call's input. */
  type: [{ kind: Input["kind"]; size: number }[], void];
  /** `isDetaching` has the next view say so. Otherwise the terminal is gone at once. */
  leave: [{ isDetaching: boolean }, void];
}

type Handlers = {
  [Verb in keyof Requests]: (call: Call, given: Requests[Verb][0], watcher?: Watcher) => Promise<Requests[Verb][1]>;
};

/** The terminal that a call's commands are to attach. Undefined in a WezTerm pane, where they show sessions on the desktop. */
export async function terminalOf(call: Call, { tty, size }: CallersTty): Promise<Call["terminal"]> {
  const table = new ProcessTable();
  await table.load();
  const ancestors = table.ancestry(call.client.pid);
  return await call.transact(async (tx) => {
    await tx.list();
    const windows = tx.state.sessions.flatMap((session) => session.windows);
    const panes = windows.flatMap((window) => withPopups(window).panes);
    const paneOfEach = ancestors.map((process) => panes.find((pane) => pane.tty && isOnTty(process, pane.tty)));
    // /dev/tty is another name for the caller's controlling terminal.
    const own = tty === "/dev/tty" ? paneOfEach[0] : panes.find((pane) => pane.tty === tty);
    if (own) return undefined;
    const host = paneOfEach.find((pane) => pane !== undefined);
    return { tty, size, name: call.client.env.TERM ?? "", host: host?.id };
  });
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
      isReadOnly: control.flags.includes("read-only"),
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

/** The panes that a terminal's keys go to. */
function receiversFor(call: Call, tx: Transaction): PaneAddress[] {
  const control = controlOf(tx.state, call.client.pid);
  const session = tx.state.sessions.find(({ id }) => id === control?.session);
  if (!control || !session || control.flags.includes("read-only")) return [];
  const window = withPopups(currentWindow(session));
  const { pane } = activePlace(session, window);
  const isPopup = window.popups?.some((popup) => popup.pane.id === pane.id);
  const receivers = isPopup ? [addressOf(pane)] : receiversOf(tx, { window, pane });
  // Keys for the pane that the terminal itself is in would come back to it, and go round for ever.
  return receivers.filter(({ id }) => id !== control.terminal?.host);
}

async function type(call: Call, pieces: Requests["type"][0]): Promise<void> {
  const receivers = await call.transact((tx) => receiversFor(call, tx));
  const bytes = await readInput(call.client, "-", MAX_BUFFER, "the input");
  let end = 0;
  const inputs = pieces.map(({ kind, size }) => ({ kind, bytes: bytes.subarray(end, end += size) }));
  for (const pane of receivers) await offerInput(call.instance, call.wezterm, pane, inputs).catch(unlessRefused);
}

function leave(call: Call, { isDetaching }: Requests["leave"][0]): Promise<void> {
  return call.transact((tx) => {
    const control = controlOf(tx.state, call.client.pid);
    if (control && isDetaching) control.exit = "";
    else if (control) removeControl(tx, control);
  });
}

const HANDLERS: Handlers = { view, resize, type, leave };

export async function serveTerminal(call: Call, [verb, json]: string[], watcher?: Watcher): Promise<void> {
  const answer = await HANDLERS[verb as keyof Requests](call, JSON.parse(json), watcher);
  if (answer !== undefined) call.print(JSON.stringify(answer));
}
