// `get-text`: an emulator's rows, spelled as WezTerm spells them.

const RESET = "\x1b(B\x1b[0m";
const UNDERLINE_FLAG = 0x10000000;
const ATTRIBUTES = { isBold: 1, isDim: 2, isItalic: 3, isUnderline: 4, isBlink: 5, isInverse: 7, isStrikethrough: 9 };

function colour(cell, side, base) {
  const value = cell[`get${side}Color`]();
  if (cell[`is${side}Default`]()) return [];
  if (cell[`is${side}RGB`]()) return [`${base + 8}:2::${value >> 16}:${(value >> 8) & 255}:${value & 255}`];
  return [value < 8 ? base + value : value < 16 ? base + 52 + value : `${base + 8}:5:${value}`];
}

/** The emulator calls every link underlined, so for a link its own flag is read. */
function has(cell, attribute) {
  return attribute === "isUnderline" && linkIdOf(cell) ? cell.fg & UNDERLINE_FLAG : cell[attribute]();
}

function linkIdOf(cell) {
  return cell.hasExtendedAttrs() && cell.extended.urlId;
}

function styleOf(cell) {
  if (cell.isAttributeDefault()) return "";
  const attributes = Object.entries(ATTRIBUTES).filter(([test]) => has(cell, test)).map(([, code]) => code);
  return [...attributes, ...colour(cell, "Fg", 30), ...colour(cell, "Bg", 40)].map((code) => `\x1b[${code}m`).join("");
}

/** Spells rows with their escapes. A link stays open from one row into the next. */
class Speller {
  #link = "";

  constructor(screen) {
    this.screen = screen;
  }

  #cellsOf(line, isWrapped) {
    const cell = this.screen.buffer.active.getNullCell();
    const isBlank = (x) => !line.getCell(x, cell) || ((cell.getChars() || " ") === " " && styleOf(cell) === "");
    // Most of a screen is blank, and the tests read thousands of screens.
    let end = this.screen.cols;
    while (!isWrapped && end > 0 && isBlank(end - 1)) end--;
    const cells = [];
    for (let x = 0; x < end; x++) {
      if (!line.getCell(x, cell) || cell.getWidth() === 0) continue;
      const link = this.screen._core._oscLinkService.getLinkData(linkIdOf(cell))?.uri ?? "";
      cells.push({ text: cell.getChars() || " ", style: styleOf(cell), link });
    }
    return cells;
  }

  #changeLink(link) {
    if (link === this.#link) return "";
    this.#link = link;
    return `\x1b]8;;${link}\x1b\\`;
  }

  row(line, isWrapped) {
    const cells = this.#cellsOf(line, isWrapped);
    let style = "";
    const text = cells.map((cell, i) => {
      // A row's wrapping is an attribute of its last cell, so that cell is restyled although it looks the same.
      const changes = cell.style !== style || (isWrapped && i === cells.length - 1);
      style = cell.style;
      return (changes ? RESET + style : "") + this.#changeLink(cell.link) + cell.text;
    }).join("");
    return `${text}${style === "" ? "" : "\x1b[0m"}\r\n`;
  }

  end() {
    return `${this.#changeLink("") || RESET}\n`;
  }
}

export function getText(screen, first, last, escapes) {
  const { buffer: { active }, rows, cols } = screen;
  // A start below the screen gives the whole screen.
  if (first >= rows) [first, last] = [0, rows - 1];
  const [from, to] = [first, Math.min(last, rows - 1)].map((row) => Math.max(0, active.baseY + row));
  const numbers = Array.from({ length: Math.max(0, to - from + 1) }, (_, i) => from + i);
  if (!escapes) return numbers.map((y) => `${active.getLine(y).translateToString(true, 0, cols)}\n`).join("");
  const speller = new Speller(screen);
  const isWrapped = (y) => y + 1 < active.length && active.getLine(y + 1).isWrapped;
  return numbers.map((y) => speller.row(active.getLine(y), isWrapped(y))).join("") + speller.end();
}
