// Turns, from the transcripts in tests/turns/. Real Claude Code and Codex wrote those on a scripted API, whose script is in
// the prompts. The lines and fields that nothing here reads have been left out.
import { advance } from "../../lib/agents/status.ts";
import { Transcript } from "../../lib/agents/transcript.ts";
import { CLAUDE_CODE, CODEX, Conversation } from "../../lib/agents/turns.ts";
import { assert, seeded } from "../support/assert.ts";
import { Sandbox } from "../support/terminal.ts";
import { ROOT } from "../support/tools.ts";

const recorded = (name) => Deno.readTextFileSync(`${ROOT}/tests/turns/${name}.jsonl`);
const linesOf = (name) => recorded(name).trim().split("\n").map((line) => JSON.parse(line));
const outcomesOf = ({ ended }) => ended.map(({ said, error }) => said ?? `failed: ${error.slice(0, 27)}`);

/** What is announced if the agent is seen at rest after every `step`th turn, and never at work. */
function announced(dialect, name, step, team = {}) {
  const conversation = new Conversation();
  const history = { status: "idle", since: 0, settled: 0 };
  const news = [];
  const look = () => {
    const sighting = { time: 0, since: 0, verdict: { state: "ready", working: false }, conversation, ...team };
    news.push(...advance(history, sighting).filter(({ isQuiet }) => !isQuiet));
  };
  for (const line of linesOf(name)) {
    const before = conversation.ended.length;
    dialect.read(conversation, line);
    if (conversation.ended.length > before && conversation.ended.length % step === 0) look();
  }
  look();
  return outcomesOf({ ended: news.map(({ turn }) => turn) });
}

Deno.test("each prompt's turn is announced, and none that a monitor began or the user broke off", () => {
  const first = ["Two tests still fail.", "Done.", "Done.", "Done."];
  const last = ["queued", "failed: Credit balance is too low", "Done."];
  assert.deepEqual(announced(CLAUDE_CODE, "claude-2.1.358", 1), [...first, "first", ...last, "Done.", "Agreed."]);
  // A look that comes late misses none, but takes a prompt and what follows from it for one piece of work.
  assert.deepEqual(announced(CLAUDE_CODE, "claude-2.1.358", Infinity), [...first, ...last, "Agreed."]);
  const codexs = ["The post is ready.", "Done.", "failed: You’ve hit your usage limit"];
  for (const step of [1, Infinity]) assert.deepEqual(announced(CODEX, "codex-0.177.3", step), codexs);
});

Deno.test("a teammate's finish is its lead's business, unless the lead has gone", () => {
  assert.deepEqual(announced(CLAUDE_CODE, "claude-2.1.358-teammate", 1, { hasLead: true }), []);
  assert.deepEqual(announced(CLAUDE_CODE, "claude-2.1.358-teammate", 1), ["The teammate is done."]);
});

Deno.test("what a dialog wants is the exact call, for as long as that has no result", () => {
  const wanted = (dialect, name) => {
    const conversation = new Conversation();
    const all = linesOf(name).flatMap((line) => (dialect.read(conversation, line), [...conversation.calls.values()]));
    assert.equal(conversation.calls.size, 0);
    return [...new Set(all.map(({ wants }) => wants))];
  };
  assert.deepEqual(wanted(CLAUDE_CODE, "claude-2.1.358").slice(0, 2), [
    "to run `touch made-here`",
    "to run `touch refused`",
  ]);
  assert.deepEqual(wanted(CODEX, "codex-0.177.3"), ["to run `touch approved`"]);
});

Deno.test("a transcript reads the same in any pieces, and among lines that are huge, broken or unknown", async () => {
  await using box = new Sandbox();
  const whole = new Transcript(box.write("whole", recorded("claude-2.1.358")), CLAUDE_CODE);
  whole.update();
  assert.match(whole.conversation.prompt, /^\[AI REQUEST [^]*\]$/);
  const noise = [
    '{"type":"user"',
    '{"type":"assistant","message":7}',
    '{"type":"user","message":{"content":[null]}}',
    "",
    "null",
  ];
  for (const seed of [1, 2, 3]) {
    const { between, pick } = seeded(seed);
    const lines = recorded("claude-2.1.358").split("\n").flatMap((line) => [line, pick(noise)]);
    const bytes = new TextEncoder().encode(`${lines.toSpliced(9, 0, `"${"é".repeat(300_000)}"`).join("\r\n")}\n`);
    const grown = new Transcript(box.write("grown", ""), CLAUDE_CODE);
    for (let at = 0, size; at < bytes.length; at += size) {
      size = between(1, pick([300, 100_000]));
      Deno.writeFileSync(grown.path, bytes.subarray(at, at + size), { append: true });
      grown.update();
    }
    assert.deepEqual(outcomesOf(grown.conversation), outcomesOf(whole.conversation));
  }
});

Deno.test("only the end of a large transcript is read", async () => {
  await using box = new Sandbox();
  const path = box.write("large", recorded("claude-2.1.358"));
  Deno.truncateSync(path, 2 ** 30);
  Deno.writeTextFileSync(path, `\n${recorded("claude-2.1.358-teammate")}`, { append: true });
  const transcript = new Transcript(path, CLAUDE_CODE);
  transcript.update();
  assert.deepEqual(outcomesOf(transcript.conversation), ["The teammate is done."]);
});
