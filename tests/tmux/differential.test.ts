// CLAUDE_WEZ_SEQUENCES=200 is the long run, and CLAUDE_WEZ_SEED moves its first seed.
import { test, TMUX_36, twinUnless, WEZTERM } from "../support/needs.ts";
import { compareSequence } from "../support/sequences.ts";

const first = Number(Deno.env.get("CLAUDE_WEZ_SEED") ?? 1);
const count = Number(Deno.env.get("CLAUDE_WEZ_SEQUENCES") ?? 4);

for (let seed = first; seed < first + count; seed++) {
  test(
    `random sequence ${seed} gets tmux's answers`,
    { needs: [WEZTERM, TMUX_36, twinUnless(seed === first)] },
    () => compareSequence(seed, 20),
  );
}
