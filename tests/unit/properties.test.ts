// Seeded properties of the pure parts: the layout engine, the parser, quoting and bytes.
import * as fc from "npm:fast-check@5.0.1";
import { isSound, panesOf, rectangles } from "../../lib/layout/cell.ts";
import { formatLayout, parseLayout } from "../../lib/layout/notation.ts";
import { nearest } from "../../lib/layout/nearest.ts";
import { growsInPlace, insertions, isExact, isResizable, panesToKeep, regionsOf } from "../../lib/layout/plan.ts";
import { arrange, PRESETS } from "../../lib/layout/presets.ts";
import { recover, unzoomed } from "../../lib/layout/recover.ts";
import { moveDivider } from "../../lib/layout/resize.ts";
import { removePane, splitPane } from "../../lib/layout/split.ts";
import { SMALLEST, STANDARD_TEAM, teamLayout, withTeammate } from "../../lib/layout/team.ts";
import { decode, encode } from "../../lib/os/bytes.ts";
import { Failure } from "../../lib/os/failure.ts";
import { quote } from "../../lib/os/quote.ts";
import { harmless } from "../../lib/agents/text.ts";
import { escapeWord } from "../../lib/tmux/syntax/escape.ts";
import { parseText, splitArguments } from "../../lib/tmux/syntax/parser.ts";
import { assert } from "../support/assert.ts";
import { test } from "../support/needs.ts";

const SIZE = { width: 200, height: 50 };
const SURROUNDINGS = { variable: () => undefined, assign() {}, isTrue: (format) => format !== "0" };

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

/** Takes out the panes that can't stay, and puts each missing one in, as the reconciler does. */
function rebuild(present, wanted, active) {
  const kept = panesToKeep(present, wanted, active);
  assert.ok(kept.includes(active));
  let tab = panesOf(present).filter((pane) => !kept.includes(pane)).reduce(removePane, present);
  while (panesOf(tab).length < panesOf(wanted).length) {
    const regions = regionsOf(wanted, panesOf(tab));
    assert.ok(isResizable(recover(rectangles(tab)), regions));
    const { target, pane, ...placement } = insertions(wanted, panesOf(tab)).find((each) =>
      isExact(each, regions, wanted)
    );
    tab = splitPane(regions, target, pane, placement);
  }
  return recover(rectangles(tab));
}

holds(
  "any layout becomes any preset, and back, by splits that fit",
  layouts,
  fc.constantFrom(...PRESETS),
  fc.nat(),
  (layout, preset, n) => {
    const panes = panesOf(layout);
    const wanted = arrange(preset, panes, SIZE, { maxColumns: 0, sizes: () => ({ main: 20, other: 0 }) });
    assert.deepEqual(panesToKeep(wanted, wanted), panesOf(wanted));
    assert.ok(isResizable(rebuild(layout, wanted, panes[n % panes.length]), wanted));
    assert.ok(isResizable(rebuild(wanted, layout, panes[n % panes.length]), layout));
  },
);

holds(
  "the nearest layout to a preset fills the window, and moves no pane",
  layouts,
  fc.constantFrom(...PRESETS),
  (layout, preset) => {
    const near = nearest(
      layout,
      arrange(preset, panesOf(layout), SIZE, { maxColumns: 0, sizes: () => ({ main: 20, other: 0 }) }),
    );
    assert.deepEqual([near.width, near.height, isResizable(layout, near)], [200, 50, true]);
  },
);

holds(
  "a team grows in place, and no pane of it is too small",
  fc.record({ width: fc.integer({ min: 38, max: 400 }), height: fc.integer({ min: 9, max: 100 }) }),
  fc.constantFrom("auto", "grid"),
  fc.constantFrom("30%", "90%", 1, 100),
  fc.constantFrom(0, undefined),
  (size, layout, leadWidth, lead) => {
    const settings = { ...STANDARD_TEAM, layout, leadWidth };
    let formation = { lead, lanes: lead === undefined ? [[1]] : [] };
    for (let pane = 2, next; pane < 14 && (next = withTeammate(size, settings, formation, pane)); pane++) {
      const grown = teamLayout(size, settings, next);
      assert.ok(isSound(grown) && growsInPlace(teamLayout(size, settings, formation), grown));
      assert.ok(rectangles(grown).every(({ width, height }) => width >= SMALLEST.width && height >= SMALLEST.height));
      formation = next;
    }
  },
);

holds(
  "%if keeps the first branch whose condition holds",
  fc.array(fc.boolean(), { minLength: 1 }),
  async (conditions) => {
    const branches = conditions.map((holds, i) => `${i === 0 ? "%if" : "%elif"} ${Number(holds)}\nbranch ${i}\n`);
    const statements = await parseText(`${branches.join("")}%else\nbranch -1\n%endif`, SURROUNDINGS);
    assert.deepEqual(statements.map(({ words }) => words), [["branch", `${conditions.indexOf(true)}`]]);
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
  fc.array(fc.oneof(awkward, fc.constantFrom("\n%if", "\n%elif", "\n%else\n", "\n%endif\n", "0"))).map((parts) =>
    parts.join(" ")
  ),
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
  test(`quoted words mean themselves in ${shell}`, { needs: [shell] }, async () => {
    const words = await fc.sample(awkward, { seed: 1, numRuns: 300 });
    const { stdout } = await new Deno.Command(shell, { args: ["-c", quote("printf", "%s\\0", ...words)] }).output();
    assert.deepEqual(decode(stdout).split("\0").slice(0, -1), words);
  });
}
