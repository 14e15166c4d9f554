// deno task picture: takes the README's screenshot, of real Claude Code with a team in WezTerm's GUI.
// It needs Claude Code, what the GUI's tests need, and ImageMagick.
//   --team N   --size COLSxROWS   --light   --out FILE
import { parseArgs } from "node:util";
import { sleep } from "../lib/os/wait.ts";
import { startWezTerm } from "../tests/support/terminal.ts";
import { ROOT } from "../tests/support/tools.ts";
import { CLAUDE_BIN } from "../tests/support/real-agents.ts";
import { runTeam } from "./real-team.ts";
import { looksOf, photograph } from "./screenshot.ts";

/** Time for the last replies to be drawn. */
const SETTLE = 6000;

const { values: { team, size, light, out } } = parseArgs({
  options: {
    team: { type: "string", default: "3" },
    size: { type: "string", default: "150x42" },
    light: { type: "boolean" },
    out: { type: "string", default: `${ROOT}/docs/team.png` },
  },
});
if (!CLAUDE_BIN) throw new Error("set CLAUDE_BIN to Claude Code's executable");

const [cols, rows] = size.split("x").map(Number);
await using wez = await startWezTerm({ gui: true, cols, rows, lua: looksOf(light), launch: false });
await runTeam(wez, Number(team), {
  theme: light ? "light" : "dark",
  async whenReported() {
    await sleep(SETTLE);
    await photograph(wez, out);
  },
});
