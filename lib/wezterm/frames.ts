// The frames of WezTerm's mux protocol. Everything in one is a LEB128 number: the length of the rest, a serial that the
// answer repeats, the message's number, and then its fields.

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

function encodeNumber(value: number): number[] {
  const bytes: number[] = [];
  for (; value >= 0x80; value = Math.floor(value / 0x80)) bytes.push(0x80 | (value % 0x80));
  return [...bytes, value];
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

/** A body's fields, none of which may be negative. */
export function decodeFields(body: Uint8Array): number[] {
  const fields: number[] = [];
  for (let field = decodeNumber(body, 0); field; field = decodeNumber(body, field.end)) {
    fields.push(Number(field.value));
  }
  return fields;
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
