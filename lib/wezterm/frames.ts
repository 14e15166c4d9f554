// The frames of WezTerm's mux protocol. Everything in one is a LEB128 number: the length of the rest, a serial that the
// answer repeats, the message's number, and then its fields.
import { decode } from "../os/bytes.ts";
import { Refused } from "./errors.ts";

export interface Frame {
  /** 0 for a notice that WezTerm sends unasked. */
  serial: number;
  message: number;
  /** Undefined if the fields are compressed, which only long ones are. */
  body?: Uint8Array;
  /** The fields as they were sent, compressed or not. */
  packed: Uint8Array;
}

/** The bit of a frame's length that marks compressed fields. */
const COMPRESSED = 1n << 63n;
const BOOLEANS = [false, true];

function encodeNumber(value: number): number[] {
  const bytes: number[] = [];
  for (; value >= 0x80; value = Math.floor(value / 0x80)) bytes.push(0x80 | (value % 0x80));
  return [...bytes, value];
}

/** A signed field that isn't negative. It needs one more byte if its last would have the sign bit set. */
export function encodeSigned(value: number): number[] {
  const bytes = encodeNumber(value);
  return bytes.at(-1)! < 0x40 ? bytes : [...bytes.with(-1, 0x80 | bytes.at(-1)!), 0];
}

/** `text` follows the fields, the last of which is then its length. */
export function encodeFrame(
  serial: number,
  message: number,
  fields: readonly number[],
  text: Uint8Array = new Uint8Array(),
): Uint8Array {
  const rest = [...[serial, message, ...fields].flatMap(encodeNumber), ...text];
  return Uint8Array.from([...encodeNumber(rest.length), ...rest]);
}

/** The number at an offset, and the offset after it. Undefined if the bytes end first. */
function decodeNumber(bytes: Uint8Array, start: number): { value: bigint; end: number } | undefined {
  let value = 0n;
  for (let at = start; at < bytes.length; at++) {
    value |= BigInt(bytes[at] & 0x7f) << BigInt(7 * (at - start));
    if (bytes[at] < 0x80) return { value, end: at + 1 };
  }
  return undefined;
}

/** Takes a body's fields in order. No number may be negative. It throws if a field is not what was asked for. */
export class Fields {
  #at = 0;

  constructor(readonly body: Uint8Array) {}

  get isAtEnd(): boolean {
    return this.#at === this.body.length;
  }

  number(): number {
    for (let value = 0, weight = 1; this.#at < this.body.length; weight *= 0x80) {
      const byte = this.body[this.#at++];
      value += (byte & 0x7f) * weight;
      if (byte < 0x80) return value;
    }
    throw new Refused("WezTerm's answer ends too soon");
  }

  bytes(count: number): Uint8Array {
    return this.body.subarray(this.#at, this.#at += count);
  }

  numbers(count: number): number[] {
    return Array.from({ length: count }, () => this.number());
  }

  /** A choice is sent as its position among the choices. */
  oneOf<T>(choices: readonly T[]): T {
    const position = this.number();
    if (position >= choices.length) throw new Refused("WezTerm's answer has an unknown form");
    return choices[position];
  }

  /** A boolean. One also comes before each field that may be left out. */
  flag(): boolean {
    return this.oneOf(BOOLEANS);
  }

  /** A text and a list each start with their length. */
  text(): string {
    return decode(this.bytes(this.number()));
  }

  get offset(): number {
    return this.#at;
  }

  /**
   * Takes up to `most` texts of one byte, for as long as each is followed by the fields that have been read since `offset`.
   * A screen has thousands of such cells, which would be slow to read field by field.
   */
  repeatsOf(offset: number, most: number): string {
    const { body } = this;
    const length = this.#at - offset;
    const codes: number[] = [];
    for (let at = this.#at; codes.length < most && body[at] === 1; at += 2 + length) {
      let same = 0;
      while (same < length && body[at + 2 + same] === body[offset + same]) same++;
      if (same < length) break;
      codes.push(body[at + 1]);
    }
    this.#at += codes.length * (2 + length);
    return String.fromCharCode(...codes);
  }

  list<T>(readItem: () => T): T[] {
    const items: T[] = [];
    for (let count = this.number(); count > 0; count--) items.push(readItem());
    return items;
  }
}

/** The first frame of some bytes, and what follows it. Undefined until the whole frame is there. */
export function decodeFrame(bytes: Uint8Array): { frame: Frame; rest: Uint8Array } | undefined {
  const length = decodeNumber(bytes, 0);
  if (!length) return undefined;
  const end = length.end + Number(length.value & ~COMPRESSED);
  const serial = decodeNumber(bytes, length.end);
  const message = serial && decodeNumber(bytes, serial.end);
  if (!serial || !message || end > bytes.length) return undefined;
  const packed = bytes.subarray(message.end, end);
  const body = length.value & COMPRESSED ? undefined : packed;
  return {
    frame: { serial: Number(serial.value), message: Number(message.value), body, packed },
    rest: bytes.subarray(end),
  };
}
