// Reads the socket's answer to a request for rows: their text, whether it is dim, and its colour. Starting
// `wezterm cli get-text` for each of many panes would cost more than WezTerm can spare.
//
// The fields have no names, so the order in which they are read here is the order in which WezTerm sends them.
import { zstdDecompressSync } from "node:zlib";
import { attempt } from "../os/failure.ts";
import { characterWidth } from "../os/text.ts";
import { Fields, type Frame } from "./frames.ts";

/** The two lowest bits of a cell's attributes are its intensity. */
const INTENSITIES = ["", ";1", ";2", ""];

/** The SGR codes of a colour that may be a true one. The palette's colour that can follow that is only a fallback. */
function readColour(fields: Fields): string {
  const kind = fields.oneOf(["true with fallback", "true", "palette", "default"]);
  const channels = kind.startsWith("true") ? [...new Float32Array(new Uint8Array(fields.bytes(16)).buffer)] : [];
  const index = kind === "palette" || kind === "true with fallback" ? fields.bytes(1)[0] : undefined;
  if (channels.length > 0) return `;38;2;${channels.slice(0, 3).map((each) => Math.round(255 * each)).join(";")}`;
  return index === undefined ? "" : `;38;5;${index}`;
}

/** A cell's attributes, as the SGR sequence for its intensity and its text's colour. */
function readStyle(fields: Fields): string {
  const intensity = INTENSITIES[fields.number() % 4];
  let colour = fields.flag() ? `;38;5;${fields.bytes(1)[0]}` : "";
  if (fields.flag()) fields.bytes(1);
  if (fields.flag()) {
    // Links and images are sent apart from their cells. The colours are the underline's, the text's and the background's.
    fields.oneOf(["no link"]);
    fields.oneOf(["no images"]);
    colour = [readColour(fields), readColour(fields), readColour(fields)][1] || colour;
  }
  return `\x1b[0${intensity}${colour}m`;
}

/** A row that is kept cell by cell. A wide character is followed by a cell that it covers. */
function readCells(fields: Fields): string {
  let [row, isCovered] = ["", false];
  for (let count = fields.number(); count > 0; count--) {
    const text = fields.text();
    const { offset } = fields;
    const style = readStyle(fields);
    const more = fields.repeatsOf(offset, count - 1);
    count -= more.length;
    const isWide: boolean = !isCovered && characterWidth(text || " ") === 2;
    row += style + (isCovered ? "" : text) + more.slice(isWide ? 1 : 0);
    isCovered = isWide && more === "";
  }
  return row;
}

/** A row that is kept as one text, with the style of each run of cells. */
function readRuns(fields: Fields): string {
  const characters = [...fields.text()];
  // The wide cells, whose widths are worked out here.
  fields.list(() => fields.number());
  let at = 0;
  const runs = fields.list(() => {
    const [start, width] = [at, fields.number()];
    for (let cells = 0; at < characters.length && cells + characterWidth(characters[at]) <= width; at++) {
      cells += characterWidth(characters[at]);
    }
    return readStyle(fields) + characters.slice(start, at).join("");
  });
  // The row's length, and the width of its last cell.
  fields.number();
  if (fields.flag()) fields.bytes(1);
  return runs.join("") + characters.slice(at).join("");
}

/** `first` and `count` are as they were asked for. Undefined unless the answer has the form that is described above. */
export function readRowsAnswer({ body, packed }: Frame, first: number, count: number): string[] | undefined {
  return attempt(() => {
    const fields = new Fields(body ?? zstdDecompressSync(packed));
    fields.number();
    const rows = fields.list(() => {
      const index = fields.number();
      const text = fields.oneOf([readCells, readRuns])(fields);
      // Its zones, such as a shell's prompt, its sequence number and its flags.
      fields.list(() => fields.numbers(3));
      fields.numbers(2);
      return { index, text };
    });
    const isSound = rows.length === count && rows.every(({ index }, at) => index === first + at);
    return isSound ? rows.map(({ text }) => text) : undefined;
  });
}
