// The answers that the unit tests expect are real tmux's.
import { assert } from "../support/assert.ts";
import { test, TEST_ALL, TMUX_36 } from "../support/needs.ts";
import { startTmux } from "../support/terminal.ts";
import { FORMATS, OPTIONS, SAMPLE_COMMANDS, TARGETS } from "../unit/fixtures/tmux-answers.ts";

const ON_TMUX = { needs: [TEST_ALL, TMUX_36] };
const PLACE = "#S:#I.#D";
/** For each kind of target, a command that prints the place. */
const FINDERS = {
  session: (target) => ["list-windows", "-t", target, "-f", "#{window_active}", "-F", PLACE],
  window: (target) => ["list-panes", "-t", target, "-f", "#{pane_active}", "-F", PLACE],
  // display-message would do without a target that doesn't exist.
  pane: (target) => ["send-keys", "-t", target, ";", "display-message", "-p", "-t", target, PLACE],
};

async function startSample() {
  const tmux = await startTmux();
  for (const command of SAMPLE_COMMANDS) await tmux.tmux(...command);
  return tmux;
}

async function answerOf(tmux, words) {
  const { code, stdout, stderr } = await tmux.tryTmux(...words);
  return code === 0 ? stdout.replace(/\n$/, "") : `! ${stderr.trim()}`;
}

function display(format) {
  return ["display-message", "-p", "-t", "%0", format];
}

test("tmux: formats have the values that the unit tests expect", ON_TMUX, async () => {
  await using tmux = await startSample();
  for (const [format, expected] of Object.values(FORMATS).flat()) {
    assert.deepEqual([format, await answerOf(tmux, display(format))], [format, expected]);
  }
});

test("tmux: targets name the places that the unit tests expect", ON_TMUX, async () => {
  await using tmux = await startSample();
  for (const [kind, target, expected] of Object.values(TARGETS).flat()) {
    assert.deepEqual([target, await answerOf(tmux, FINDERS[kind](target))], [target, expected]);
  }
});

test("tmux: options get the values that the unit tests expect", ON_TMUX, async () => {
  for (const [settings, format, expected] of Object.values(OPTIONS).flat()) {
    await using tmux = await startSample();
    const commands = settings.flatMap((setting) => ["set-option", ...setting.split(" "), ";"]);
    assert.deepEqual([settings, await answerOf(tmux, [...commands, ...display(format)])], [settings, expected]);
  }
});
