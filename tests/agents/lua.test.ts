import { assert } from "../support/assert.ts";
import { test } from "../support/needs.ts";
import { Sandbox } from "../support/terminal.ts";
import { ROOT } from "../support/tools.ts";

test("the Lua module marks, counts, jumps, picks and announces, with no GUI", { needs: "lua5.4" }, async () => {
  await using box = new Sandbox();
  for (const name of ["claude-wez", "away/other"]) box.write(`.local/state/wezterm-tmux-shim/${name}`, "");
  const argv = ["lua5.4", `${ROOT}/tests/agents/lua.test.lua`, `${ROOT}/lib/marks/claude-wez.lua`, box.home];
  assert.equal(await box.ok(argv), "done");
});
