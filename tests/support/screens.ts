// Screens recorded from the real agents on scripted APIs, each with the state that the script had put the agent in.
//
// In tests/screens/AGENT.txt a screen is a line of "=== " and JSON, and then its last rows. x⟨30⟩ stands for 30 of x, and
// ⟦ ⟧ go round faint text near the cursor. The state "working" or "draft" is one that a listing calls "busy",
// where "draft" stands for any cause but work. One that has "failed" is "ready".
import { ROOT } from "./tools.ts";

export const KINDS = ["claude", "codex", "gemini", "opencode", "aider", "copilot", "pi"];

function expand(row) {
  return row.replace(/(.)⟨(\d+)⟩/gu, (_, character, count) => character.repeat(count))
    .replaceAll("⟦", "\x1b[2m").replaceAll("⟧", "\x1b[22m");
}

export function recordedScreens(kind) {
  return Deno.readTextFileSync(`${ROOT}/tests/screens/${kind}.txt`).split(/^=== /m).slice(1).map((record) => {
    const [head, ...rows] = record.split("\n").slice(0, -1);
    return { kind, ...JSON.parse(head), rows: rows.map(expand) };
  });
}
