// What `wezterm cli` can't do, or can't do quickly enough, is asked of WezTerm on its socket. These few messages have the
// same numbers and fields in every version of the protocol from 42, which is WezTerm 20240203's.
import { concat } from "../os/bytes.ts";
import type { Client } from "../os/client.ts";
import { attempt } from "../os/failure.ts";
import { scaled, within } from "../os/wait.ts";
import { trace } from "../store/trace.ts";
import { ANSWER_TIMEOUT, Refused, Silent, Unreachable } from "./errors.ts";
import { decodeFrame, encodeFrame, encodeSigned, Fields, type Frame } from "./frames.ts";
import type { WezPane, WezPaneId, WezTabId, WezWindowId } from "./listing.ts";
import { isListening } from "./sockets.ts";

const MESSAGES = {
  error: 0,
  panes: 3,
  write: 9,
  key: 11,
  mouse: 12,
  resize: 14,
  lines: 22,
  kill: 35,
  clients: 41,
  workspace: 43,
  focus: 45,
  measure: 51,
  title: 56,
} as const;
/** The first kind of key, which is a character. */
const CHARACTER = 0;
/** The kinds that are cursor keys, by the letter that ends what each sends: End, Home, Left, Right, Up and Down. */
const CURSOR_KEYS: Record<string, number> = { F: 26, H: 27, D: 28, C: 29, A: 30, B: 31 };
const MODIFIERS = { shift: 2, alt: 4, control: 8 };
/** These two are in WezTerm's order. */
const MOUSE_KINDS = ["press", "release", "move"] as const;
const MOUSE_BUTTONS = ["left", "middle", "right", "wheelUp", "wheelDown", "wheelLeft", "wheelRight", "none"] as const;

/** `x` and `y` count cells from the pane's corner. */
export interface MouseEvent {
  kind: typeof MOUSE_KINDS[number];
  button: typeof MOUSE_BUTTONS[number];
  x: number;
  y: number;
  modifiers: (keyof typeof MODIFIERS)[];
}

export interface Message {
  name: keyof typeof MESSAGES;
  fields: number[];
  bytes?: Uint8Array;
}

/** A pane's size, and where its screen is among all the rows that it has ever had. */
export interface Measures {
  width: number;
  height: number;
  /** How many rows of scrollback it has. */
  history: number;
  /** The number of the screen's first row. It goes on counting when the scrollback is full. */
  top: number;
  /** The cursor's row, counted in the same way. */
  cursorRow: number;
  cursorColumn: number;
  /** The number that the DECSCUSR sequence takes. */
  cursorShape: number;
  isCursorVisible: boolean;
}

/** What each listing command of `wezterm cli` asks. */
export const LISTINGS: Record<"list" | "list-clients", Message> = {
  "list": { name: "panes", fields: [] },
  "list-clients": { name: "clients", fields: [] },
};

/** Sets any pane's size. WezTerm then works out the tab's splits, and the tab's own size, from its panes'. */
export function resize({ tab_id, pane_id, size }: WezPane, width: number, height: number): Message {
  const cellWidth = Math.round(size.pixel_width / size.cols) || 0;
  const cellHeight = Math.round(size.pixel_height / size.rows) || 0;
  return {
    name: "resize",
    fields: [tab_id, pane_id, height, width, width * cellWidth, height * cellHeight, size.dpi ?? 0],
  };
}

/** Focuses a pane, and makes its tab the visible one of its window. */
export function focus(pane: WezPaneId): Message {
  return { name: "focus", fields: [pane] };
}

export function kill(pane: WezPaneId): Message {
  return { name: "kill", fields: [pane] };
}

/** Types text as the keyboard would. WezTerm queues keys on a thread of their own, so a full tty can't freeze it. */
export function keys(pane: WezPaneId, text: string): Message[] {
  return Array.from(text, (character) => {
    // WezTerm takes DEL for the Delete key, and sends DEL for a backspace character.
    const [key, modifiers] = character === "\x7f"
      ? ["\b", 0]
      : character === "\b"
      ? ["h", MODIFIERS.control]
      : [character, 0];
    return { name: "key", fields: [pane, CHARACTER, key.codePointAt(0)!, modifiers, 0] };
  });
}

/** Presses cursor keys, each named by its letter. Only WezTerm knows which form of them a pane's program has asked for. */
export function cursorKeys(pane: WezPaneId, letters: string): Message[] {
  return Array.from(letters, (letter) => ({ name: "key", fields: [pane, CURSOR_KEYS[letter], 0, 0] }));
}

/** The pane's program hears of it only if it has asked for the mouse. */
export function mouse(pane: WezPaneId, { kind, button, x, y, modifiers }: MouseEvent): Message {
  const pixelOffsets = [0, 0];
  const notches = button.startsWith("wheel") ? [1] : [];
  const bits = modifiers.reduce((sum, name) => sum + MODIFIERS[name], 0);
  const rest = [...encodeSigned(y), ...pixelOffsets, MOUSE_BUTTONS.indexOf(button), ...notches, bits];
  return { name: "mouse", fields: [pane, MOUSE_KINDS.indexOf(kind), x], bytes: Uint8Array.from(rest) };
}

/** Types any bytes. As with `send-text --no-paste`, a tty that is full freezes the whole of WezTerm. */
export function write(pane: WezPaneId, bytes: Uint8Array): Message {
  return { name: "write", fields: [pane, bytes.length], bytes };
}

/** Asks for some rows, with their colours. `first` is counted as in `Measures`. */
export function lines(pane: WezPaneId, first: number, count: number): Message {
  const range = Uint8Array.from([first, first + count].flatMap(encodeSigned));
  return { name: "lines", fields: [pane, 1], bytes: range };
}

export function measure(pane: WezPaneId): Message {
  return { name: "measure", fields: [pane] };
}

export function readMeasures({ body }: Frame): Measures {
  if (!body) throw new Refused("WezTerm's answer about a pane's size can't be read");
  const [, cursorColumn, cursorRow, cursorShape, visible, width, height, rows, top] = new Fields(body).numbers(9);
  return {
    width,
    height,
    history: rows - height,
    top,
    cursorRow,
    cursorColumn,
    cursorShape,
    isCursorVisible: visible === 1,
  };
}

/** Moves a window to a workspace. The GUI shows only the windows of its current workspace. */
export function setWorkspace(window: WezWindowId, workspace: string): Message {
  const name = new TextEncoder().encode(workspace);
  return { name: "workspace", fields: [window, name.length], bytes: name };
}

export function tabTitle(tab: WezTabId, title: string): Message {
  const bytes = new TextEncoder().encode(title);
  return { name: "title", fields: [tab, bytes.length], bytes };
}

/** An open connection. Opening it ahead of time lets a request follow an event at once. */
export class Protocol implements Disposable {
  readonly #socket: string;
  readonly #client: Client;
  readonly #connection: Deno.Conn;
  #serial = 0;
  #received: Uint8Array = new Uint8Array();

  private constructor(socket: string, client: Client, connection: Deno.Conn) {
    this.#socket = socket;
    this.#client = client;
    this.#connection = connection;
  }

  static async open(socket: string, client: Client): Promise<Protocol> {
    try {
      return new Protocol(socket, client, await Deno.connect({ transport: "unix", path: socket }));
    } catch {
      throw new Unreachable(`no server running on ${socket}`);
    }
  }

  /** Sends requests in one write, and gives their answers in the same order. */
  async ask(requests: Message[]): Promise<Frame[]> {
    const names = [...new Set(requests.map(({ name }) => name))];
    const record = trace(this.#client, "wezterm-socket", names);
    const first = this.#serial + 1;
    const frames = requests.map(({ name, fields, bytes }) =>
      encodeFrame(++this.#serial, MESSAGES[name], fields, bytes)
    );
    const exchange = Promise.all([this.#receive(first, requests.length), this.#send(concat(frames))]).catch(
      async () => {
        record(1);
        if (!await isListening(this.#socket)) throw new Unreachable(`no server running on ${this.#socket}`);
        // WezTerm drops a connection whose request has a form that it doesn't know.
        throw new Refused(`this WezTerm can't read a ${names.join(" or ")} request; upgrade claude-wez`);
      },
    );
    const [answers] = await within(scaled(ANSWER_TIMEOUT, this.#client.env), exchange) ?? [];
    const refusal = answers?.findIndex(({ message }) => message === MESSAGES.error);
    record(refusal === -1 ? 0 : 1);
    if (!answers) throw new Silent(names.join(" and "), ANSWER_TIMEOUT);
    if (refusal !== -1) throw new Refused(`wezterm refused a ${requests[refusal!].name} request`);
    return answers;
  }

  async #send(bytes: Uint8Array): Promise<void> {
    for (let at = 0; at < bytes.length;) at += await this.#connection.write(bytes.subarray(at));
  }

  async #receive(first: number, count: number): Promise<Frame[]> {
    const answers: Frame[] = [];
    const buffer = new Uint8Array(16_384);
    for (let missing = count; missing > 0;) {
      const decoded = decodeFrame(this.#received);
      if (!decoded) {
        const length = await this.#connection.read(buffer);
        if (length === null) throw new Deno.errors.UnexpectedEof();
        this.#received = concat([this.#received, buffer.subarray(0, length)]);
        continue;
      }
      this.#received = decoded.rest;
      if (decoded.frame.serial < first) continue;
      answers[decoded.frame.serial - first] = decoded.frame;
      missing--;
    }
    return answers;
  }

  [Symbol.dispose](): void {
    attempt(() => this.#connection.close());
  }
}
