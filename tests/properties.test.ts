// Seeded properties of the pure parts: the layout engine, the parser, quoting and bytes.
import * as fc from "npm:fast-check@5.0.1";
import { isSound, panesOf, rectangles, sameRectangles } from "../lib/layout/cell.ts";
import { formatLayout, parseLayout } from "../lib/layout/notation.ts";
import { plan } from "../lib/layout/plan.ts";
import { arrange, PRESETS } from "../lib/layout/presets.ts";
import { recover, unzoomed } from "../lib/layout/recover.ts";
import { moveDivider } from "../lib/layout/resize.ts";
import { removePane, splitPane } from "../lib/layout/split.ts";
import { decode, encode } from "../lib/os/bytes.ts";
import { Failure } from "../lib/os/failure.ts";
import { quote } from "../lib/os/quote.ts";
import { harmless } from "../lib/relay/envelope.ts";
import { escapeWord } from "../lib/tmux/syntax/escape.ts";
import { parseText, splitArguments } from "../lib/tmux/syntax/parser.ts";
import { Tab } from "./stand-in/tab.ts";
import { assert } from "./support/assert.ts";
import { findProgram } from "./support/tools.ts";

const SIZE = { width: 200, height: 50 };
const SURROUNDINGS = { variable: () => undefined, assign() {}, expand: (text) => text };

function holds(name, ...parts) {
  const check = parts.pop();
  Deno.test(
    name,
    () =>
      fc.assert(fc.asyncProperty(...parts, async (...values) => void await check(...values)), {
        seed: 1,
        numRuns: 300,
      }),
  );
}

const step = fc.record({
  kind: fc.constantFrom("split", "split", "split", "remove", "resize"),
  at: fc.nat(30),
  axis: fc.constantFrom("width", "height"),
  size: fc.option(fc.integer({ min: 1, max: 40 }), { nil: undefined }),
  before: fc.boolean(),
  full: fc.boolean(),
});

const layouts = fc.array(step, { maxLength: 16, size: "max" }).map((steps) =>
  steps.reduce((layout, { kind, at, ...placement }, i) => {
    const panes = panesOf(layout);
    const pane = panes[at % panes.length];
    if (kind === "split") return splitPane(layout, pane, i + 1, placement) ?? layout;
    if (kind === "remove") return panes.length > 1 ? removePane(layout, pane) : layout;
    moveDivider(layout, pane, placement.axis, (placement.size ?? 1) * (placement.before ? -1 : 1));
    return layout;
  }, { ...SIZE, pane: 0 })
);

const awkward = fc.string({ unit: fc.constantFrom(..."ab -'\"\\$#{};~%=`!*\n\t\x01日"), maxLength: 12 });

holds("splits, kills and resizes always fill the window exactly", layouts, (layout) => {
  assert.ok(isSound(layout));
  assert.equal(rectangles(layout).reduce((area, { width, height }) => area + (width + 1) * (height + 1), 0), 201 * 51);
});

holds("a layout's string reads back as the same layout", layouts, (layout) => {
  assert.deepEqual(rectangles(parseLayout(formatLayout(layout), panesOf(layout))), rectangles(layout));
});

holds("a layout is recovered from its rectangles, even with a pane zoomed", layouts, fc.nat(), (layout, n) => {
  const all = rectangles(layout);
  assert.deepEqual(rectangles(recover(all)), all);
  const zoomed = all[n % all.length];
  assert.deepEqual(unzoomed({ ...zoomed, ...SIZE }, all.filter((each) => each !== zoomed)), zoomed);
});

holds(
  "a plan turns any layout into any preset, by splits that fit",
  layouts,
  fc.constantFrom(...PRESETS),
  (layout, preset) => {
    const wanted = arrange(preset, panesOf(layout), SIZE, { maxColumns: 0, sizes: () => ({ main: 20, other: 0 }) });
    assert.deepEqual(plan(wanted, wanted), { adjust: [], park: [], insert: [] });
    const panes = new Map(panesOf(layout).map((id) => [id, { id }]));
    const tab = new Tab(0, {}, panes.get(panesOf(layout)[0]), { cols: SIZE.width, rows: SIZE.height });
    const shown = () =>
      tab.leaves().map(({ pane, box: { left, top, cols, rows } }) => ({
        pane: pane.id,
        left,
        top,
        width: cols,
        height: rows,
      }));
    for (const goal of [layout, wanted]) {
      for (let round = 0; !sameRectangles(shown(), rectangles(goal)); round++) {
        const steps = plan(recover(shown()), goal, { active: shown()[tab.active].pane });
        assert.ok(round < 4, "the plan doesn't settle");
        for (const { axis, change } of steps.adjust) tab.adjust(axis === "width" ? "cols" : "rows", change);
        for (const id of steps.park) tab.remove(panes.get(id));
        for (const { target, pane, axis, before, size } of steps.insert) {
          const side = axis === "width" ? before ? "left" : "right" : before ? "top" : "bottom";
          assert.ok(tab.split(panes.get(target), side, size, panes.get(pane)), "a split doesn't fit");
        }
      }
    }
  },
);

holds("words that tmux would print parse back to themselves", fc.array(awkward, { maxLength: 5 }), async (words) => {
  // tmux prints a word with a " in single quotes, where its own escapes mean nothing.
  fc.pre(words.every((word) => !word.includes('"') || !/[\0-\x1f\\]/.test(word)));
  const [statement] = await parseText(["set", ...words.map(escapeWord)].join(" "), SURROUNDINGS);
  assert.deepEqual(statement.words, ["set", ...words]);
});

holds(
  "any text either parses or gets a syntax error",
  fc.array(awkward).map((parts) => parts.join(" ")),
  async (text) => {
    const result = await parseText(text, SURROUNDINGS).catch((error) => error);
    assert.ok(Array.isArray(result) || result instanceof Failure, result.stack);
  },
);

holds("an argument with its last ; escaped stays one word", fc.array(awkward, { maxLength: 5 }), (words) => {
  const statements = splitArguments(["send", ...words.map((word) => word.replace(/;$/, "\\;"))]);
  assert.deepEqual(statements.map((statement) => statement.words), [["send", ...words]]);
});

holds("any bytes survive as text", fc.uint8Array(), (bytes) => assert.deepEqual(encode(decode(bytes)), bytes));

holds("a relayed text holds no control character", fc.string({ unit: "binary-ascii" }), (text) => {
  assert.doesNotMatch(harmless(text), /[\0-\x08\x0b-\x1f\x7f-\x9f]/);
});

for (const shell of ["sh", "bash", "zsh", "fish"]) {
  Deno.test(`quoted words mean themselves in ${shell}`, { ignore: !findProgram(shell) }, async () => {
    const words = await fc.sample(awkward, { seed: 1, numRuns: 300 });
    const { stdout } = await new Deno.Command(shell, { args: ["-c", quote("printf", "%s\\0", ...words)] }).output();
    assert.deepEqual(decode(stdout).split("\0").slice(0, -1), words);
  });
}
