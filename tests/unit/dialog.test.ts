// Where a dialog is on a screen, and whether the inbox can show it whole.
import { dialogOn } from "../../lib/agents/dialog.ts";
import { parseScreen } from "../../lib/agents/screen.ts";
import { answerFrame } from "../../lib/inbox/screen.ts";
import { assert } from "../support/assert.ts";
import { KINDS, recordedScreens } from "../support/screens.ts";

function sightOf(rows, cursor = [0, rows.length - 1]) {
  const screen = parseScreen(rows, ...cursor);
  return { rows, screen, dialog: dialogOn(screen) };
}

const RULE = "─".repeat(120);
const permission = (command, chosen = 1, dot = "●") =>
  sightOf([
    ...[
      "❯ clear up",
      `${dot} Running it`,
      RULE,
      " Bash command",
      ...command.split("\n"),
      "",
      "",
      " Do you want to proceed?",
    ],
    ...["Yes", "No"].map((text, at) => ` ${at + 1 === chosen ? "❯" : " "} ${at + 1}. ${text}`),
  ]);
const shownOf = (sight, width, height) =>
  answerFrame([], "shop", sight, { width, height })?.rows.map((row) => row.map(({ text }) => text).join("").trimEnd());

Deno.test("a dialog is the same while the user chooses, and another if it asks about another command", () => {
  const { question } = permission(" rm a").dialog;
  assert.equal(permission(" rm a", 2, " ").dialog.question, question);
  assert.notEqual(permission(" rm b").dialog.question, question);
  const page = (tabs, text) => sightOf(["❯ ask", RULE, `  Ask  ${tabs}  Submit`, text, "  ❯ 1. First"]).dialog;
  const [first, second] = [page("colour  size", "  Which colour?"), page("colour ✔  size", "  Which size?")];
  assert.deepEqual([first.tabs === second.tabs, first.question === second.question], [true, false]);
});

Deno.test("a dialog that would be cut is not shown at all", () => {
  assert.deepEqual(shownOf(permission(" rm a"), 40, 8), [
    ...[" Typing to shop · Ctrl-] stops", "─".repeat(40), " Bash command", " rm a", ""],
    ...[" Do you want to proceed?", " ❯ 1. Yes", "   2. No"],
  ]);
  assert.equal(shownOf(permission(" rm a"), 40, 7), undefined);
  assert.equal(shownOf(permission(` ${"語".repeat(20)}`), 40, 24), undefined);
  const scrolledAway = sightOf(permission(" echo\n".repeat(30)).rows.slice(10));
  assert.equal(shownOf(scrolledAway, 120, 24), undefined);
});

Deno.test("every recorded dialog is shown with all of its text, in an inbox as wide as its pane", () => {
  const dialogs = KINDS.flatMap(recordedScreens).filter(({ state }) => state === "asking");
  assert.ok(dialogs.length > 50);
  const words = (rows) => rows.join("").replace(/[\s\u2500-\u259f]/g, "");
  for (const { kind, name, rows, cursor, width } of dialogs) {
    const sight = sightOf(rows, cursor);
    const texts = sight.screen.rows.slice(sight.dialog.top).map(({ text }) => text);
    assert.ok(words(shownOf(sight, width, sight.dialog.height + 1)).endsWith(words(texts)), `${kind} ${name} ${width}`);
  }
});
