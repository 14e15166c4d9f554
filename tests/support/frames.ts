// WezTerm's socket protocol. A frame is its length, a serial, a message's number and the message's fields.
// Numbers are LEB128, and a text is its length and then its bytes. This shares no code with the program's own encoder.
import { concat } from "../../lib/os/bytes.ts";
import { zstdCompressSync, zstdDecompressSync } from "node:zlib";

export const MESSAGE = {
  error: 0,
  listPanes: 3,
  panes: 4,
  writeToPane: 9,
  done: 10,
  sendKeyDown: 11,
  sendMouseEvent: 12,
  resize: 14,
  getLines: 22,
  lines: 23,
  renderChanges: 25,
  killPane: 35,
  getClientList: 41,
  clients: 42,
  setWindowWorkspace: 43,
  setFocusedPane: 45,
  getDimensions: 51,
  dimensions: 52,
  paneFocused: 53,
  tabResized: 54,
  setTabTitle: 56,
};
export const CTRL = 8;
/** The serial of a frame that answers nothing. */
export const NOTICE = 0;

const COMPRESSED = 1n << 63n;

function unsigned(value) {
  const bytes = [];
  let rest = BigInt(value);
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return Uint8Array.of(...bytes, Number(rest));
}

/** A field for a signed number that isn't negative. Bit 6 of its last byte is the sign, so it may take one byte more. */
export function signed(value) {
  const bytes = [...unsigned(value)];
  return { encoded: bytes.at(-1) < 64 ? bytes : [...bytes.slice(0, -1), bytes.at(-1) | 128, 0] };
}

function field(value) {
  if (typeof value === "number") return unsigned(value);
  if (value.encoded) return value.encoded;
  const bytes = typeof value === "string" ? new TextEncoder().encode(value) : value;
  return concat([unsigned(bytes.length), bytes]);
}

/** Each field is a number, a text, bytes or a `signed(...)`. */
export function frame(serial, message, fields = [], { compress = false } = {}) {
  const plain = concat(fields.map(field));
  const body = concat([unsigned(serial), unsigned(message), compress ? zstdCompressSync(plain) : plain]);
  return concat([unsigned(BigInt(body.length) | (compress ? COMPRESSED : 0n)), body]);
}

/** Takes fields from bytes, in order. It throws a RangeError when they run out. */
export class Fields {
  constructor(rest) {
    this.rest = rest;
  }

  take(count) {
    if (count > this.rest.length) throw new RangeError("the frame ends too soon");
    const taken = this.rest.subarray(0, count);
    this.rest = this.rest.subarray(count);
    return taken;
  }

  big() {
    let value = 0n;
    for (let shift = 0n;; shift += 7n) {
      const [byte] = this.take(1);
      value |= BigInt(byte & 127) << shift;
      if (byte < 128) return value;
    }
  }

  /** Reads a signed number too, unless it is negative. */
  number() {
    return Number(this.big());
  }

  /** The next numbers, under these names. */
  named(...names) {
    return Object.fromEntries(names.map((name) => [name, this.number()]));
  }

  bytes() {
    return this.take(this.number());
  }

  text() {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(this.bytes());
  }
}

/** The first frame and the bytes after it, or undefined if it hasn't all come. */
function firstFrame(bytes) {
  const stream = new Fields(bytes);
  try {
    const length = stream.big();
    const body = new Fields(stream.take(Number(length & ~COMPRESSED)));
    const head = body.named("serial", "message");
    const fields = length & COMPRESSED ? new Fields(zstdDecompressSync(body.rest)) : body;
    return [{ ...head, fields }, stream.rest];
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
}

/** A connection's frames, until it closes. */
export async function* framesFrom(connection) {
  const buffer = new Uint8Array(1 << 16);
  let pending = new Uint8Array();
  while (true) {
    const count = await connection.read(buffer).catch(() => null);
    if (count === null) return;
    pending = concat([pending, buffer.subarray(0, count)]);
    for (let found = firstFrame(pending); found; found = firstFrame(pending)) {
      pending = found[1];
      yield found[0];
    }
  }
}

/** Sends frames in one write, if the socket has room for them. */
export async function sendFrames(connection, frames) {
  let rest = concat(frames);
  while (rest.length > 0) rest = rest.subarray(await connection.write(rest));
}

/** A test's own connection to WezTerm. */
export class Socket {
  #serial = 0;
  /** The frames that have come unasked. */
  notices = [];

  static async open(path) {
    return new Socket(await Deno.connect({ transport: "unix", path }));
  }

  constructor(connection) {
    this.connection = connection;
    this.frames = framesFrom(connection);
  }

  /** Sends requests, each `[message, ...fields]`, in one write. Gives their answers in the same order. */
  async ask(...requests) {
    const serials = requests.map(() => ++this.#serial);
    await sendFrames(this.connection, requests.map(([message, ...fields], i) => frame(serials[i], message, fields)));
    const answers = new Map();
    while (!serials.every((serial) => answers.has(serial))) {
      const { value: answer, done } = await this.frames.next();
      if (done) throw new Error("WezTerm closed the connection");
      if (answer.serial === NOTICE) this.notices.push(answer);
      else answers.set(answer.serial, answer);
    }
    return serials.map((serial) => answers.get(serial));
  }

  [Symbol.dispose]() {
    this.connection.close();
  }
}
