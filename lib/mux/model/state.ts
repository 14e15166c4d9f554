// What WezTerm can't remember for us, as it is stored. An optional field can be added to this format version,
// since an older program keeps what it doesn't know. Any other change is a new version.
import { type Cell, panesOf, type Size } from "../../layout/cell.ts";
import type { TeamSettings } from "../../layout/team.ts";
import type { WezPaneId, WezTabId, WezWindowId } from "../../wezterm/listing.ts";

export const STATE_VERSION = 1;

/** An array option maps indexes to values. */
export type OptionValue = string | Record<number, string>;
/** Only the options that were set. */
export type Options = Record<string, OptionValue>;

export interface Variable {
  name: string;
  /** Null removes the variable from new panes. */
  value: string | null;
  hidden?: boolean;
  /** In the global environment: as if it had never been inherited. */
  unset?: boolean;
}

export interface Pane {
  id: number;
  /** Missing until WezTerm has opened the pane. */
  wez?: WezPaneId;
  tty?: string;
  /** We opened it, so it has a keeper, and a sweeping kill may close it. */
  ours: boolean;
  /** We opened it to bring back one of the user's, so a sweeping kill spares it after all. */
  isHandedOver?: boolean;
  /** Its keeper has not been told to start the program yet. */
  waiting?: boolean;
  /** The user's pane whose place it takes when it opens. */
  replaces?: WezPaneId;
  options: Options;
  /** When it was last selected, by the state's counter. */
  selected: number;
  command?: string[];
  cwd?: string;
  /** The title last set. It is `unsent` until it has been written to the pane, whose output may be stopped. */
  title?: { text: string; time: number; unsent?: boolean };
  /** While a hook needs it: its title at the last look, the last that lasted two looks, and how often a program set one. */
  watchedTitle?: { seen: string; steady: string; changes: number };
  /** The escape sequence that gave it its present colours. */
  colours?: string;
  /** A style that is kept as the pane's option, but doesn't colour it. */
  unpainted?: string;
  /** For a pane in which the launcher started Claude Code: how the user wants its team. */
  team?: TeamSettings;
  /** For a teammate: the pane of its lead. */
  lead?: number;
  inputOff?: boolean;
  dead?: { status?: number; signal?: number; time: number };
}

/** A window that holds some of a team, and is kept even. */
export interface TeamWindow {
  lead: number;
  settings: TeamSettings;
  /** The layout when it was last seen. Another of the same size means that the user has dragged a divider. */
  seen?: Cell;
  dragged?: boolean;
  /** When the window was last seen to change size, if it has not been evened since. */
  resized?: number;
}

export type Arrangement = Pick<Window, "layout" | "active" | "lastPanes" | "zoomed">;

/** The pane that stands in for a popup. */
export interface Popup {
  pane: Pane;
  /** The pane that it opens below. */
  target: number;
  size: Size;
  /** The user has moved the focus to another pane. */
  isLeft?: boolean;
  /** Its window when that was last seen: as commands have it, and as WezTerm shows it. */
  last?: { without: Arrangement; shown: Arrangement };
}

export interface Window {
  id: number;
  index: number;
  name: string;
  tab?: WezTabId;
  /** The tab's title when last seen or set. */
  tabTitle: string;
  /** In tmux's order, which isn't the tree's after a mirrored layout. */
  panes: Pane[];
  /** As it is when not zoomed. */
  layout: Cell;
  active: number;
  lastPanes: number[];
  zoomed: boolean;
  /** The layout's size is to be given to the tab. Otherwise the layout takes the tab's size. */
  resizing?: boolean;
  team?: TeamWindow;
  preset?: number;
  oldLayout?: string;
  /** The window that commands run in this one act on, since a tmux command selected it. */
  follows?: number;
  /** The pane whose command last selected it or its active pane, and when, in seconds since the system started. */
  selectedBy?: { pane: number; uptime: number };
  /** Oldest first. They are not among its `panes`, except while `hasPopupsIn`. */
  popups?: Popup[];
  hasPopupsIn?: boolean;
  /** While it is monitored: the output last seen and the start of the silence, in milliseconds, and its alerts. */
  monitor?: {
    seen: number;
    quietSince: number;
    activity?: boolean;
    silence?: boolean;
    /** How many alerts of each kind it has raised. */
    alerts?: Record<string, number>;
  };
  options: Options;
  activity: number;
}

export interface Session {
  id: number;
  name: string;
  wez?: WezWindowId;
  /** `new-session` opened its window, so a command may hide that. */
  ours?: boolean;
  /** The workspace that its window was last seen in. */
  workspace?: string;
  /** Its window is yet to be shown or hidden. */
  becoming?: "attached" | "detached";
  /** The size asked for its WezTerm window. */
  size?: { width?: number; height?: number };
  /** In order of index. */
  windows: Window[];
  current: number;
  lastWindows: number[];
  options: Options;
  environment: Variable[];
  cwd?: string;
  created: number;
  activity: number;
  attached?: number;
  /** The window that the user went to by hand, and the one that was current then. Only events heed it. */
  shown?: { window: number; over: number };
}

export interface Buffer {
  name: string;
  /** Names the file that holds its bytes. */
  file: number;
  size: number;
  /** Release 87237a7 wrote its file, with markers in place of inherited values. */
  hasSecrets?: boolean;
  automatic: boolean;
  created: number;
}

/** A call that is blocked in `wait-for`. */
export interface Waiter {
  pid: number;
  ticket: number;
}

export interface Channel {
  name: string;
  locked: boolean;
  woken: boolean;
  waiters: Waiter[];
  lockers: Waiter[];
}

/** Something that has happened, for hooks and control clients. Its name is its hook's. */
export interface Event {
  name: string;
  /** Where it happened. */
  at: { session?: number; window?: number; pane?: number };
  /** What it is about. Names are kept, since their owners may be gone when it is handled. */
  session?: { id: number; name: string };
  window?: { id: number; name: string };
  pane?: number;
  buffer?: string;
  /** A control client's name, or empty for WezTerm. */
  client?: string;
  /** How many hooks led to it. */
  depth?: number;
}

/** The tty of a client that draws its session itself. */
export interface ClientTerminal {
  tty: string;
  /** Its `$TERM`. */
  name: string;
  /** The pane of the program that has made the tty, such as an editor. */
  host?: number;
  /** When it last attached or changed size, by the state's counter. */
  sized?: number;
}

/** A process that is attached to a session: a `tmux -C`, or a terminal. */
export interface ControlClient {
  pid: number;
  terminal?: ClientTerminal;
  created: number;
  session: number;
  last?: number;
  /** How many times it has been sent to a session, even to its own. */
  switches?: number;
  /** As `refresh-client -f` spells them. */
  flags: string[];
  size?: { width: number; height: number };
  /** The panes whose output it doesn't want at present. */
  muted: Record<number, "off" | "pause">;
  subscriptions: { name: string; what: string; format: string }[];
  /** The events that the client has yet to report. */
  events: Event[];
  /** The client is to exit, with this reason if that isn't empty. */
  exit?: string;
}

/** A command that `pipe-pane` has joined to a pane. */
export interface Pipe {
  id: number;
  pane: number;
  takesOutput: boolean;
  givesInput: boolean;
  /** The server is to pass on the last of the output, and then close it. */
  isClosing?: boolean;
}

/** What `bind-key` was told. Nothing acts on it. */
export interface Binding {
  table: string;
  key: string;
  /** As `list-keys` prints them. */
  commands: string;
  note?: string;
  repeats?: boolean;
}

export interface State {
  version: number;
  next: { session: number; window: number; pane: number; buffer: number; serial: number };
  started: number;
  sessions: Session[];
  options: { server: Options; session: Options; window: Options };
  environment: Variable[];
  /** Newest first. */
  buffers: Buffer[];
  channels: Channel[];
  bindings?: Binding[];
  marked?: number;
  /** The sessions that `switch-client` went to and came from. */
  client: { session?: number; last?: number };
  /** The last `switch-client`: when it ran, by the state's counter, and the pid of its client unless that is WezTerm. */
  switched?: { serial: number; client?: number };
  /** How many times commands have attached and detached WezTerm. */
  attachments?: { attached: number; detached: number };
  /** Panes that are gone from the model, and that WezTerm is yet to close. */
  closing: WezPaneId[];
  /** The events whose hooks are yet to run. */
  events?: Event[];
  /** The pane that has the keyboard, if a GUI says. It is kept only while a hook needs it. */
  focus?: { pane?: number };
  controls?: ControlClient[];
  pipes?: Pipe[];
  /** Windows that a call is in the middle of changing. Found at the start of a call, they mean a crash. */
  pending?: number[];
  /** Where a damaged state was put. It stays here until a caller has been told, since the server may be first to find it. */
  damaged?: string;
}

export interface Place {
  session: Session;
  window: Window;
  pane: Pane;
}

export function now(): number {
  return Math.floor(Date.now() / 1000);
}

export function controlName({ pid, terminal }: ControlClient): string {
  return terminal?.tty ?? `client-${pid}`;
}

export function emptyState(): State {
  return {
    version: STATE_VERSION,
    next: { session: 0, window: 0, pane: 0, buffer: 0, serial: 1 },
    started: now(),
    sessions: [],
    options: { server: {}, session: {}, window: {} },
    environment: [],
    buffers: [],
    channels: [],
    client: {},
    closing: [],
  };
}

/** May throw on a value of another shape. */
export function isValidState(state: State): boolean {
  const { next, options } = state;
  const isValidWindow = ({ panes, layout, active, lastPanes, options }: Window): boolean => {
    const placed = panesOf(layout);
    return placed.length === panes.length && placed.includes(active) && Array.isArray(lastPanes) && !!options &&
      panes.every((pane) => placed.includes(pane.id) && pane.id < next.pane && pane.options);
  };
  return [next.session, next.window, next.pane, next.buffer, next.serial].every(Number.isInteger) &&
    [state.environment, state.buffers, state.channels, state.closing].every(Array.isArray) &&
    [options.server, options.session, options.window, state.client].every(Boolean) &&
    state.sessions.every(({ name, windows, current, options, lastWindows, environment }) =>
      typeof name === "string" && options && [lastWindows, environment].every(Array.isArray) &&
      windows.some((window) => window.id === current) && windows.every(isValidWindow)
    );
}

export function allPlaces(state: State): Place[] {
  return state.sessions.flatMap((session) => session.windows.flatMap((window) => placesIn(session, window)));
}

export function placesIn(session: Session, window: Window): Place[] {
  return window.panes.map((pane) => ({ session, window, pane }));
}

export function findPlace(state: State, test: (pane: Pane) => boolean): Place | undefined {
  for (const session of state.sessions) {
    for (const window of session.windows) {
      const pane = window.panes.find(test);
      if (pane) return { session, window, pane };
    }
  }
  return undefined;
}

export function placeOfPane(state: State, id: number | undefined): Place | undefined {
  return findPlace(state, (pane) => pane.id === id);
}

/** A window's active pane. */
export function placeOfWindow(state: State, id: number | undefined): Place | undefined {
  for (const session of state.sessions) {
    const window = session.windows.find((each) => each.id === id);
    if (window) return activePlace(session, window);
  }
  return undefined;
}

export function currentWindow(session: Session): Window {
  return session.windows.find((window) => window.id === session.current)!;
}

export function activePlace(session: Session, window: Window = currentWindow(session)): Place {
  return { session, window, pane: window.panes.find((pane) => pane.id === window.active)! };
}

/** What it takes to reach a pane's terminal. Effects are given this, since the model is gone by the time that they run. */
export interface PaneAddress {
  readonly id: number;
  readonly wez: WezPaneId;
  /** Missing for a pane on another machine. */
  readonly tty?: string;
}

export function addressOf({ id, wez, tty }: Pane): PaneAddress {
  return { id, wez: wez!, tty };
}
