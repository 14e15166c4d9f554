// `get-text`: an emulator's rows, spelled as WezTerm spells them.

const RESET = "\x1b(B\x1b[0m";
const ATTRIBUTES = { isBold: 1, isDim: 2, isItalic: 3, isUnderline: 4, isBlink: 5, isInverse: 7, isStrikethrough: 9 };

function colour(cell, side, base) {
  const value = cell[`get${side}Color`]();
  if (cell[`is${side}Default`]()) return [];
  if (cell[`is${side}RGB`]()) return [`${base + 8}:2::${value >> 16}:${(value >> 8) & 255}:${value & 255}`];
  return [value < 8 ? base + value : value < 16 ? base + 52 + value : `${base + 8}:5:${value}`];
}

function styleOf(cell) {
  const attributes = Object.entries(ATTRIBUTES).filter(([test]) => cell[test]()).map(([, code]) => code);
  return [...attributes, ...colour(cell, "Fg", 30), ...colour(cell, "Bg", 40)].map((code) => `\x1b[${code}m`).join("");
}

function withEscapes(line, cols, isWrapped) {
  const cells = Array.from({ length: cols }, (_, x) => line.getCell(x)).filter((cell) => cell?.getWidth() > 0)
    .map((cell) => ({ text: cell.getChars() || " ", style: styleOf(cell) }));
  while (!isWrapped && cells.at(-1)?.text === " " && cells.at(-1).style === "") cells.pop();
  let style = "";
  const text = cells.map((cell, i) => {
    // A row's wrapping is an attribute of its last cell, so that cell is restyled although it looks the same.
    const changes = cell.style !== style || (isWrapped && i === cells.length - 1);
    style = cell.style;
    return (changes ? RESET + style : "") + cell.text;
  }).join("");
  return text + (style === "" ? "" : "\x1b[0m");
}

export function getText({ buffer: { active }, rows, cols }, first, last, escapes) {
  // A start below the screen gives the whole screen.
  if (first >= rows) [first, last] = [0, rows - 1];
  const [from, to] = [first, Math.min(last, rows - 1)].map((row) => Math.max(0, active.baseY + row));
  const lines = Array.from({ length: Math.max(0, to - from + 1) }, (_, i) => {
    const line = active.getLine(from + i);
    return escapes
      ? `${withEscapes(line, cols, active.getLine(from + i + 1)?.isWrapped && from + i + 1 < active.length)}\r\n`
      : `${line.translateToString(true, 0, cols)}\n`;
  });
  return lines.join("") + (escapes ? `${RESET}\n` : "");
}
