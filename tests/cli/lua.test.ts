// Installing WezTerm's module, and what checkup says of the user's Lua.
import { checkLua } from "../../lib/cli/checks/lua.ts";
import { stat } from "../../lib/os/paths.ts";
import { assert } from "../support/assert.ts";
import { test, TEST_ALL } from "../support/needs.ts";
import { Sandbox } from "../support/terminal.ts";
import { DENO, ROOT } from "../support/tools.ts";

const MODULE = ".wezterm/claude-wez.lua";
const SOURCE = Deno.readTextFileSync(`${ROOT}/lib/marks/claude-wez.lua`);

test("lua --install writes the module, prints the line to add, and leaves wezterm.lua alone", async () => {
  await using box = new Sandbox();
  box.write(".wezterm.lua", "return {}");
  const printed = await box.ok(["claude-wez", "lua", "--install"]);
  assert.match(printed, /\nrequire\('claude-wez'\)\.apply_to_config\(config\)$/);
  assert.deepEqual([box.read(MODULE), box.read(".wezterm.lua")], [SOURCE, "return {}"]);
  assert.equal((await box.run(["claude-wez", "lua"])).stdout, SOURCE);
});

test(
  "an upgrade renews the module only if it is there, and keeps a link and an edit",
  { needs: TEST_ALL },
  async () => {
    await using box = new Sandbox();
    const upgrade = () => box.ok([DENO, "run", "-A", `${ROOT}/install.ts`]);
    await upgrade();
    assert.equal(stat(`${box.home}/.wezterm`), undefined);

    Deno.mkdirSync(`${box.home}/.wezterm`);
    Deno.symlinkSync(box.write("dotfiles/module.lua", "-- edited"), `${box.home}/${MODULE}`);
    assert.match(checkLua({ env: box.env })[0].detail, /is another version's/);
    assert.match(await upgrade(), /Renewed .*claude-wez\.lua/);
    assert.deepEqual([box.read("dotfiles/module.lua"), box.read(`${MODULE}.previous`)], [SOURCE, "-- edited"]);
  },
);

test("checkup notes a format-tab-title handler that hides the marks, in whichever file it is", async () => {
  await using box = new Sandbox();
  const handler = (title) => `wezterm.on("format-tab-title", function(tab)\r\n  return ${title}\r\nend)\r\n`;
  const notes = (name, code) => {
    box.write(`.config/wezterm/${name}`, code);
    return checkLua({ env: box.env }).filter(({ detail }) => detail.includes("hides")).map(({ detail }) => detail)
      .join();
  };
  // The module itself has every word that is looked for.
  box.write(MODULE, SOURCE);
  assert.match(notes("wezterm.lua", `\ufeff${handler("tab.active_pane.title")}`), /wezterm\.lua hides the marks/);
  assert.match(notes("wezterm.lua", handler("tab_title(tab) -- not tab.tab_title")), /hides the marks/);
  assert.equal(notes("wezterm.lua", handler("tab.tab_title")), "");
  assert.equal(notes("wezterm.lua", handler("agents.mark(tab) .. tab.active_pane.title")), "");
  assert.equal(notes("wezterm.lua", `--[[\n${handler("'x'")}]]\n-- wezterm.on('format-tab-title', f)`), "");
  assert.match(notes("events/tabs.lua", handler("'x'")), /events\/tabs\.lua hides the marks/);
  box.write(".config/claude-wez/config.toml", "[marks]\nenabled = false\n");
  assert.equal(notes("events/tabs.lua", handler("'x'")), "");
});

test("checkup notes a module that isn't loaded, a plugin that hides the marks, and a count with no room", async () => {
  await using box = new Sandbox();
  box.write(MODULE, SOURCE);
  const notes = (...lines) => {
    box.write(".wezterm.lua", lines.join("\n"));
    return checkLua({ env: box.env }).filter(({ status }) => status === "note").map(({ detail }) => detail).join();
  };
  const load = 'require("claude-wez").apply_to_config(config)';
  const tabline = "local tabline = wezterm.plugin.require 'https://github.com/michaelbrusegard/tabline.wez'";
  assert.match(notes(`-- ${load}`), /doesn't load the module$/);
  assert.match(notes(load, tabline), /has no room.*tabline\.wez, in .* hides the marks/);
  assert.match(notes(load, "w:set_left_status(a) w:set_right_status(b)"), /has no room/);
  assert.equal(notes(load, "w:set_right_status(b)"), "");
  assert.equal(notes(load, tabline, "require('claude-wez').apply_to_tabline()"), "");
});
