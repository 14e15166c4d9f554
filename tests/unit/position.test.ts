// Finding a pane's new text, from one reading to the next.
import { advance, firstWanted, positionAt } from "../../lib/mux/output/position.ts";
import { assert, seeded } from "../support/assert.ts";

const HEIGHT = 5;

/** A pane whose text is `lines`. The last has the cursor. */
class Followed {
  lines = [""];
  width = 20;
  scrollback = Infinity;
  position = positionAt(0, this.width);

  print(text) {
    this.lines.push(...(this.lines.pop() + text).split("\n"));
    return this;
  }

  /** `doubt` is how many rows the pane may have scrolled while it was read. */
  #reading(doubt) {
    const { width } = this;
    let count = 0;
    const all = this.lines.map((text) => {
      const line = { text, row: count, rows: Math.max(1, Math.ceil(text.length / width)) };
      count += line.rows;
      return line;
    });
    const top = Math.max(0, count - HEIGHT);
    const kept = all.filter(({ row }) => row >= top - this.scrollback);
    const first = kept[0].row;
    const lines = kept.map(({ text, row, rows }) => ({ text, rows, offset: row - first }));
    const measures = { width, height: HEIGHT, top };
    return { lines, endsOpen: true, isStill: true, first: { least: first - doubt, most: first }, measures };
  }

  /** The new text, with plain newlines. */
  read({ isSettled = true, doubt = 0, mayEstimate = false } = {}) {
    const { text, position } = advance(this.position, this.#reading(doubt), isSettled, mayEstimate);
    this.position = position;
    return text.replaceAll("\r\n", "\n");
  }
}

function numbered(from, to) {
  return Array.from({ length: to - from + 1 }, (_, i) => `line ${from + i}\n`).join("");
}

/** A pane whose text so far has been read. */
function having(text) {
  const pane = new Followed().print(text);
  assert.equal(pane.read(), text);
  return pane;
}

Deno.test("each line is given once, even if it repeats the one before", () => {
  const pane = having("same\n".repeat(12));
  assert.equal(pane.read(), "");
  assert.equal(pane.print("same\n\nsame\n").read(), "same\n\nsame\n");
});

Deno.test("an unfinished line waits until the pane has settled, and then only its rest follows", () => {
  const pane = new Followed().print("done\nname: ");
  assert.equal(pane.read({ isSettled: false }), "done\n");
  assert.equal(pane.read(), "name: ");
  assert.equal(pane.print("Ada\n").read(), "Ada\n");
});

Deno.test("an unfinished line that is drawn again is given again, after a carriage return", () => {
  const pane = having("10%");
  pane.lines = ["20%"];
  assert.equal(pane.read(), "\r20%");
});

Deno.test("of the lines on the screen, only one that changes is given again", () => {
  const pane = having("title\nwaiting\nfooter\n");
  pane.lines[1] = "finished";
  assert.equal(pane.read(), "finished\n");
});

Deno.test("lines that are erased and printed again are new", () => {
  const pane = having("title\none\ntwo\n");
  pane.lines = ["title", ""];
  assert.equal(pane.read(), "");
  assert.equal(pane.print("one\ntwo\n").read(), "one\ntwo\n");
});

Deno.test("a change of width renumbers the rows, and nothing is given twice", () => {
  const pane = having(numbered(1, 20));
  assert.equal(firstWanted(pane.position, { width: 20 }), 16);
  assert.equal(firstWanted(pane.position, { width: 4 }), -Infinity);
  pane.width = 4;
  assert.equal(pane.print("after\n").read(), "after\n");
});

Deno.test("when the rows' numbers are in doubt, the lines that came before mark the place", () => {
  const pane = having(numbered(1, 20));
  assert.equal(pane.print(numbered(21, 30)).read({ doubt: 3 }), numbered(21, 30));
  assert.equal(pane.print("last\n").read(), "last\n");
});

const lost = (count) => `[claude-wez: ${count} rows lost; raise scrollback_lines]\n`;

Deno.test("output that outruns the scrollback is counted, and goes on from the oldest line that is kept", () => {
  const pane = having(`${numbered(1, 8)}cut`);
  pane.scrollback = 6;
  assert.equal(pane.print(numbered(9, 100)).read(), `\n${lost(82)}${numbered(91, 100)}`);
});

Deno.test("lost rows are counted from a new pane's first, and where all lines are alike", () => {
  const pane = new Followed();
  Object.assign(pane, { scrollback: 6, position: positionAt(0, 0) });
  for (let round = 0; round < 2; round++) {
    assert.equal(pane.print("y\n".repeat(100)).read(), lost(90) + "y\n".repeat(10));
  }
});

Deno.test("rows that were passed on before they left the scrollback are neither counted nor repeated", () => {
  const pane = having(numbered(1, 20));
  pane.scrollback = 6;
  assert.equal(pane.print(numbered(21, 28)).read(), numbered(21, 28));
});

Deno.test("lost rows wait for a reading that can count them, and an estimate is made up later", () => {
  const pane = having(numbered(1, 20));
  pane.scrollback = 16;
  assert.equal(pane.print(numbered(21, 100)).read({ doubt: 3 }), "");
  assert.equal(pane.read({ doubt: 3, mayEstimate: true }), lost(57) + numbered(81, 100));
  assert.equal(pane.print("last\n").read(), `${lost(3)}last\n`);
});

Deno.test("the main screen is not given again after a full-screen program has covered it", () => {
  for (const count of [2, 20]) {
    const pane = having(numbered(1, count));
    const main = pane.lines;
    pane.lines = ["editor", ""];
    assert.equal(pane.read(), "editor\n");
    pane.lines = main;
    assert.equal(pane.print("back\n").read(), "back\n");
  }
});

Deno.test("a position holds none of the text", () => {
  const { position } = having(`${"secret\n".repeat(12)}secret`);
  assert.ok(position.anchor.length > 0 && position.sent.length > 0 && position.open);
  assert.doesNotMatch(JSON.stringify(position), /secret/);
});

Deno.test("however output is cut into readings, the pieces add up to it", () => {
  for (let seed = 1; seed <= 100; seed++) {
    const { pick, chance } = seeded(seed);
    const pane = having("start\n");
    let printed = "";
    let given = "";
    for (let step = 0; step < 60; step++) {
      const piece = pick(["\n", "\n", "same\n", "word", "x".repeat(30), `${step}\n`]);
      printed += piece;
      pane.print(piece);
      if (chance(0.4)) given += pane.read({ isSettled: chance(0.5) });
    }
    assert.equal(given + pane.read(), printed, `seed ${seed}`);
  }
});
