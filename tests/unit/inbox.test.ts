// The inbox's screen, the agents' titles and order, and the round that `relay jump` makes.
import { idChosenBy, inboxLines, matching } from "../../lib/inbox/screen.ts";
import { widthOf } from "../../lib/inbox/table.ts";
import { nextAfter } from "../../lib/marks/jump.ts";
import { mostUrgentFirst, sentenceOf, teamsTogether } from "../../lib/agents/record.ts";
import { giveTitles } from "../../lib/agents/titles.ts";
import { assert } from "../support/assert.ts";

const ago = (minutes) => Date.now() - minutes * 60_000;
const ITEMS = [
  { pane: "%1", title: "shop/tester", status: "asking", since: ago(4), branch: "main", note: "to run `rm -f old.txt`" },
  {
    pane: "%2",
    title: "設計レビュー担当のエージェント",
    status: "finished",
    since: ago(70),
    branch: "x\x1b[2J".repeat(9),
  },
  { pane: "%3", title: "blog", status: "idle", since: ago(2), topic: "Write the Post" },
].map((item) => ({ id: item.pane, ...item }));
const screen = ["first", "", `last of %3 \x07${"語".repeat(40)}`, ""];

Deno.test("at 40 columns the inbox has every column, what is wanted, and the end of the chosen screen", () => {
  const items = [ITEMS[0], ITEMS[2]];
  assert.deepEqual(inboxLines(items, [], { width: 40, height: 9, colour: false, screen, chosen: "%3" }), [
    " 1 shop/tester  asking   4m  main",
    "     to run `rm -f old.txt`",
    ">2 blog         idle     2m".padEnd(40),
    "── blog in %3: Write the Post ".padEnd(40, "─"),
    "first",
    `last of %3 ␇${"語".repeat(14)}`,
    "語".repeat(20),
    "語".repeat(6),
    "a answer  Enter go there  ? keys",
  ]);
  const [wide] = inboxLines(items, [], { width: 80, height: 9, colour: false, screen, chosen: "%3" });
  assert.equal(wide, " 1 shop/tester  asking   4m  main  to run `rm -f old.txt`");
});

Deno.test("the inbox fits any terminal, keeps the chosen agent in view, and draws no control character", () => {
  for (const width of [1, 2, 10, 24, 39, 40, 41, 60, 79, 200]) {
    for (const height of [1, 2, 3, 4, 5, 8, 13]) {
      const lines = inboxLines(ITEMS, [], { width, height, colour: false, screen, chosen: "%3" });
      assert.equal(lines.length, height);
      assert.ok(lines.every((line) => widthOf(line) <= width && !/\p{Cc}/u.test(line)), lines.join("\n"));
      if (width >= 24) assert.match(lines.join("\n"), />3 blog +idle +2m/);
    }
  }
  const empty = inboxLines([], ["No pane is running an agent."], { width: 20, height: 4, colour: false });
  assert.deepEqual(empty.slice(0, 2), ["No pane is running", "an agent."]);
});

Deno.test("arrows, j, k and digits choose, and stop at the ends of the list", () => {
  const chosen = (from, keys) => keys.map((key) => idChosenBy(key, ITEMS, from));
  assert.deepEqual(chosen("%2", ["j", "\x1b[B", "k", "\x1b[A", "3"]), ["%3", "%3", "%1", "%1", "%3"]);
  assert.deepEqual(chosen("%closed", ["j", "k", "4", "0", "x"]), ["%2", undefined, undefined, undefined, undefined]);
});

Deno.test("the lower part wraps what an agent said, so that no word is cut off", () => {
  const said = "I have mended the refunds, but the last test still fails.\n\n\x1b[2JSee the log.";
  const lines = inboxLines([{ ...ITEMS[2], said }], [], { width: 40, height: 9, colour: false, screen });
  assert.deepEqual(lines.slice(2, 6), [
    "I have mended the refunds, but the last",
    "test still fails.",
    "",
    "␛[2JSee the log.",
  ]);
});

Deno.test("a filter looks in the title, the branch and the topic, in any case", () => {
  const found = (filter) => matching(ITEMS, filter).map(({ id }) => id).join("");
  assert.deepEqual(["", "TEST", "main", "post blog", "("].map(found), ["%1%2%3", "%1", "%1", "%3", ""]);
});

Deno.test("a title is the nickname, the session's name or the project, with more only to tell two apart", () => {
  const all = [
    [{ project: "shop" }, "shop"],
    [{ project: "shop", nickname: "tester", teammate: {}, lead: "%0" }, "shop/tester"],
    [{ project: "shop", name: "refunds" }, "refunds"],
    [{ project: "shop", name: "ignored", nickname: "reviewer" }, "reviewer"],
    [{ project: "blog" }, "blog"],
    [{ project: "Blog", kind: "codex" }, "Blog:codex"],
    [{ project: "blog", kind: "codex" }, "blog:6"],
    [{ kind: "gemini" }, "gemini"],
  ].map(([{ name, ...facts }, wanted], at) => ({
    record: { pane: `%${at}`, kind: "claude", ...facts },
    name,
    memory: {},
    wanted,
  }));
  const titlesOf = (some) => (giveTitles(some), some.map(({ record }) => record.title));
  assert.deepEqual(titlesOf(all), all.map(({ wanted }) => wanted));

  all[5].record.project = "elsewhere";
  assert.deepEqual(titlesOf([all[1], all[5]]), ["shop/tester", "Blog:codex"], "only its user changes a title");
  all[0].record.nickname = "boss";
  assert.deepEqual(titlesOf(all.slice(0, 2)), ["boss", "boss/tester"]);
});

Deno.test("a sentence says who wants what", () => {
  const cases = [
    [{ status: "asking", wants: "to run `ls`", asker: "shop/tester" }, "shop/tester wants to run `ls`"],
    [{ status: "asking", wants: "Which colour?" }, "shop asks: Which colour?"],
    [{ status: "asking" }, "shop needs you"],
    [{ status: "failed", wants: "Overloaded" }, "shop failed: Overloaded"],
    [{ status: "finished" }, "shop has finished"],
  ];
  for (const [record, wanted] of cases) assert.equal(sentenceOf({ title: "shop", ...record }), wanted);
});

const RECORDS = mostUrgentFirst([
  { pane: "%1", status: "idle", since: 1, lead: "%5" },
  { pane: "%2", status: "finished", since: 2 },
  { pane: "%3", status: "failed", since: 3 },
  { pane: "%4", status: "asking", since: 5 },
  { pane: "%5", status: "asking", since: 4 },
  { pane: "%6", status: "working", since: 0 },
]);

Deno.test("the order is by status and then by the longest wait, and a team stands with its most urgent member", () => {
  assert.equal(RECORDS.map(({ pane }) => pane).join(""), "%5%4%3%2%6%1");
  assert.equal(teamsTogether(RECORDS).map(({ pane }) => pane).join(""), "%5%1%4%3%2%6");
});

Deno.test("jumps visit each agent that needs the user in turn, and the idle ones only if none does", () => {
  const tour = (records, here, count) =>
    Array.from({ length: count }, () => here = nextAfter(records, here).pane).join("");
  assert.equal(tour(RECORDS, "%0", 6), "%5%4%3%2%5%4");
  assert.equal(tour(RECORDS.slice(-2), "%0", 2), "%1%1");
  assert.equal(nextAfter(RECORDS.slice(-2, -1), "%0"), undefined);
  assert.equal(tour(RECORDS.map((each) => ({ ...each, isMuted: each.status === "asking" })), "%0", 3), "%3%2%3");
  const justRead = { pane: "%7", status: "idle", isSeen: true, since: 1 };
  assert.equal(tour([...RECORDS, justRead], "%7", 2), "%2%5");
});
