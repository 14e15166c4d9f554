// A transcript is a run of shell commands with real tmux's answers, in a 200x50 window with one bash pane:
//   $ command    > a line of stdout (⎵ marks trailing spaces)    ! a line of stderr    ? a status other than 0    # a comment
import { namesIn } from "../../lib/os/paths.ts";
import { quote } from "../../lib/os/quote.ts";
import { assert } from "./assert.ts";
import { needToRun, TEST_ALL } from "./needs.ts";
import { testOnWezTerm } from "./terminal.ts";
import { ROOT } from "./tools.ts";

const LIBTMUX = needToRun("a python3 that has libtmux", "python3", "-c", "import libtmux");
/** Most of the time that clients.t takes goes in starting Python and Ruby. */
const NEEDS = { "clients.t": [TEST_ALL, LIBTMUX, "tmuxp", "tmuxinator", "fzf", "fzf-tmux"] };

const PRELUDE = `
export PANE_PATH=$PATH
eventually() { for _ in $(seq 150); do eval "$1" >/dev/null 2>&1 && return; sleep 0.1; done; echo "never: $1"; }
shows() { eventually "tmux capture-pane -p -J -t '$1' | grep -qF -- '$2'"; }
panes() { tmux list-panes "$@" -F '#{pane_index} #{pane_id} #{pane_width}x#{pane_height}+#{pane_left}+#{pane_top}#{?pane_active, *,}'; }
windows() { tmux list-windows "$@" -F '#{session_name}:#{window_index} #{window_panes}#{?window_active, *,}'; }
`;

/** Runs a transcript's commands in one shell, and gives the transcript with the answers that they got. */
export async function play(terminal, transcript) {
  const lines = transcript.trimEnd().split("\n").filter((line) => /^(\$ |# |$)/.test(line));
  const steps = lines.map((line, n) => {
    const file = quote(`${terminal.scratch}/step${n}`);
    return line.startsWith("$ ")
      ? `{ ${line.slice(2)}\n} </dev/null >${file}.out 2>${file}.err; echo $? >${file}.code\n`
      : "";
  });
  Deno.writeTextFileSync(`${terminal.scratch}/steps`, PRELUDE + steps.join(""));
  await terminal.run(["claude-wez", "exec", "--", "/bin/bash", `${terminal.scratch}/steps`], { timeout: 600_000 });
  const answer = (n) => {
    const read = (kind) =>
      terminal.read(`../step${n}.${kind}`).match(/.*\n|.+/g)?.map((line) => line.replace(/\n$/, "")) ?? [];
    const [code = "never ran"] = read("code");
    return [
      ...read("out").map((line) => `> ${line}`.replace(/ +$/, "") + (line.endsWith(" ") ? "⎵" : "")),
      ...read("err").map((line) => `! ${line}`),
      ...code === "0" ? [] : [`? ${code}`],
    ];
  };
  return lines.flatMap((line, n) => line.startsWith("$ ") ? [line, ...answer(n)] : [line]).join("\n") + "\n";
}

/** Declares the tests of each transcript whose name matches. Deno runs files in parallel, so several share them out. */
export function testTranscripts(pattern) {
  for (const name of namesIn(`${ROOT}/tests/transcripts`).filter((name) => pattern.test(name)).sort()) {
    const needs = NEEDS[name] ?? [];
    const compare = async (wez) => {
      const recorded = Deno.readTextFileSync(`${ROOT}/tests/transcripts/${name}`);
      assert.equal(await play(wez, recorded), recorded);
    };
    testOnWezTerm(`${name} gets tmux's answers through the server`, compare, { needs });
    testOnWezTerm(`${name} gets tmux's answers directly`, compare, {
      needs: [TEST_ALL, needs],
      env: { CLAUDE_WEZ_DIRECT: "1" },
    });
  }
}
