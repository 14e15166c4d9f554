// What an attached terminal is sent. A real emulator plays the sequences.
import xterm from "npm:@xterm/headless@6.0.0";
import { needsPlainText, parseCells } from "../../lib/tmux/terminal/cells.ts";
import { drawWindow } from "../../lib/tmux/terminal/frame.ts";
import { ENTER, redraw } from "../../lib/tmux/terminal/redraw.ts";
import { getText } from "../stand-in/text.ts";
import { assert, seeded } from "../support/assert.ts";

function screen(rows, cursor = {}) {
  return { rows: parseCells(rows), cursor: { x: 0, y: 0, isVisible: true, shape: 0, ...cursor } };
}

function onePane(rows, size, cursor, terminal = size) {
  const window = { ...size, active: 0, panes: [{ pane: 0, left: 0, top: 0, ...size }] };
  return drawWindow(window, new Map([[0, screen(rows, cursor)]]), terminal);
}

const textOf = ({ rows }) => rows.map((row) => row.map(({ text }) => text).join(""));
const stylesOf = (row) => row.map(({ style }) => style);

Deno.test("a wide character takes two cells, a combining one none, and a control character is not passed on", () => {
  const [row] = parseCells(["a\x1b[1m\x1b[38:2::1:2:3m日\x1b(B\x1b[0me\u0301\x9b"]);
  assert.deepEqual(row.map(({ text }) => text), ["a", "日", "", "e\u0301", "\ufffd"]);
  assert.deepEqual(stylesOf(row), ["", "1;38;2;1;2;3", "1;38;2;1;2;3", "", ""]);
});

Deno.test("the spaces and colours that WezTerm leaves out are taken from the plain text", () => {
  assert.equal(needsPlainText(["\x1b[31mred\x1b[0m.", "", "plain", "\x1b[31mred", ""]), false);
  const erased = ["\x1b[44mab\x1b[K"];
  assert.equal(needsPlainText(erased), true);
  assert.deepEqual(stylesOf(parseCells(erased, ["ab  "])[0]), ["44", "44", "44", "44"]);
  const doubtful = ["\x1b[31ma", "", "b"];
  assert.equal(needsPlainText(doubtful), true);
  assert.deepEqual(stylesOf(parseCells(doubtful, ["a", "", "b"])[2]), ["31"]);
  assert.deepEqual(stylesOf(parseCells(doubtful, ["a", "   ", "b"])[2]), [""]);
});

Deno.test("panes have dividers between them, and the cursor is the active pane's", () => {
  const panes = [
    { pane: 0, left: 0, top: 0, width: 3, height: 3 },
    { pane: 1, left: 4, top: 0, width: 3, height: 1 },
    { pane: 2, left: 4, top: 2, width: 3, height: 1 },
  ];
  const screens = new Map([[0, screen(["ab日", "c"])], [1, screen(["one"])], [2, screen(["two"], { x: 3 })]]);
  const frame = drawWindow({ width: 7, height: 3, panes, active: 2 }, screens, { width: 7, height: 3 });
  assert.deepEqual(textOf(frame), ["ab │one", "c  ├───", "   │two"]);
  assert.deepEqual(frame.rows.map((row) => row[3].style), ["", "32", "32"]);
  assert.deepEqual([frame.cursor.x, frame.cursor.y], [6, 2]);
});

Deno.test("a small window is edged and dotted, and of a large one the part with the cursor is shown", () => {
  const small = onePane(["ab"], { width: 2, height: 1 }, {}, { width: 4, height: 3 });
  assert.deepEqual(textOf(small), ["ab│·", "──┘·", "····"]);
  const large = onePane(["1", "a日b", "345"], { width: 5, height: 3 }, { x: 4, y: 2 }, { width: 3, height: 2 });
  assert.deepEqual(textOf(large), [" b ", "5  "]);
  assert.deepEqual([large.cursor.x, large.cursor.y], [2, 1]);
});

Deno.test("only what has changed is sent", () => {
  const size = { width: 20, height: 3 };
  const before = onePane(["first", "second line"], size);
  assert.equal(redraw(before, before), "");
  assert.equal(redraw(before, onePane(["first", "second line"], size, { x: 2, shape: 6 })), "\x1b[1;3H\x1b[6 q");
  assert.equal(
    redraw(before, onePane(["first", "second lime"], size)),
    "\x1b[?25l\x1b[?7l\x1b[2;10Hm\x1b[?7h\x1b[1;1H\x1b[?25h",
  );
});

Deno.test("a terminal whose pty is closed after a frame is left wrapping its lines", async () => {
  const terminal = new xterm.Terminal({ cols: 9, rows: 3 });
  const frame = onePane(["text"], { width: 9, height: 3 });
  await new Promise((resolve) => terminal.write(ENTER + redraw(undefined, frame), resolve));
  assert.equal(terminal.modes.wraparoundMode, true);
});

Deno.test("after any run of frames, a terminal shows the last", async () => {
  const { pick, between, chance } = seeded(19);
  const pieces = ["a", "b", " ", "  ", "日", "本", "e\u0301", "─", "\x1b[31m", "\x1b[0m", "\x1b[1;44m", "\x1b[7m"];
  const size = { width: 9, height: 3 };
  const terminal = new xterm.Terminal({ cols: 9, rows: 3, allowProposedApi: true });
  terminal.write(ENTER);
  for (let count = 0, old; count < 300; count++) {
    const rows = [0, 1, 2].map(() => Array.from({ length: between(0, 12) }, () => pick(pieces)).join(""));
    const frame = onePane(rows, size, { x: between(0, 8), y: between(0, 2), isVisible: chance(0.5) });
    await new Promise((resolve) => terminal.write(redraw(old, frame), resolve));
    const { cursorX: x, cursorY: y } = terminal.buffer.active;
    const cursor = { x, y, isVisible: !terminal._core.coreService.isCursorHidden };
    assert.deepEqual(onePane(getText(terminal, 0, 2, true).split("\r\n"), size, cursor), frame);
    old = frame;
  }
});
