// Where a launched Claude Code's teammates go, and how they look.
import { TEST_ALL } from "../support/needs.ts";
import { assert, eventually } from "../support/assert.ts";
import { resizeTab, sabotage } from "../support/sabotage.ts";
import { geometry, startLead } from "../support/team.ts";
import { testOnWezTerm } from "../support/terminal.ts";

const CONFIG = ".config/claude-wez/config.toml";
const SMALL = { cols: 80, rows: 24 };

async function team(wez, count, env) {
  const lead = await startLead(wez, { ...env });
  wez.env.CLAUDE_WEZ_LOG = `${wez.home}/log`;
  for (let i = 0; i < count; i++) await lead.add();
  return lead;
}

async function places(wez) {
  const format = "#I #D #{pane_width}x#{pane_height}+#{pane_left}+#{pane_top}";
  return (await wez.tmux("list-panes", "-s", "-F", format)).split("\n");
}

testOnWezTerm(
  "teammates stand in a column in the order that they opened, and even out when one leaves",
  async (wez) => {
    await team(wez, 4);
    assert.deepEqual(await places(wez), [
      "0 %0 60x50+0+0",
      "0 %1 139x12+61+0",
      "0 %2 139x12+61+13",
      "0 %3 139x12+61+26",
      "0 %4 139x11+61+39",
    ]);
    await wez.tmux("kill-pane", "-t", "%2");
    assert.deepEqual(await geometry(wez), ["60x50+0+0 *", "139x16+61+0", "139x16+61+17", "139x16+61+34"]);
    await wez.tmux("send-keys", "-t", "%4", "C-d");
    await eventually(async () => `${await geometry(wez)}` === "60x50+0+0 *,139x25+61+0,139x24+61+26");
    assert.doesNotMatch(wez.read("log"), /move-pane/);
  },
);

testOnWezTerm(
  "a team evens out although the hang-up of a closing pane ends one of its `wezterm` calls",
  async (wez) => {
    await team(wez, 3);
    // The server would reuse its last list of clients, and run no `wezterm` for it.
    wez.env.CLAUDE_WEZ_DIRECT = "1";
    await wez.ok(["tmux", "kill-pane", "-t", "%3"], sabotage(wez, "list-clients", 1, "kill -HUP $$"));
    assert.deepEqual(await geometry(wez), ["60x50+0+0 *", "139x25+61+0", "139x24+61+26"]);
  },
  { needs: TEST_ALL },
);

testOnWezTerm("a column that is full becomes a grid, with no pane moved", async (wez) => {
  await team(wez, 5);
  assert.deepEqual(await places(wez), [
    "0 %0 54x30+0+0",
    "0 %1 62x10+55+0",
    "0 %2 62x9+55+11",
    "0 %3 125x9+55+21",
    "0 %4 62x10+118+0",
    "0 %5 62x9+118+11",
  ]);
  assert.doesNotMatch(wez.read("log"), /move-pane/);
}, { cols: 180, rows: 30 });

testOnWezTerm("in a small window the rest go to a tab in the background, which is named for them", async (wez) => {
  await team(wez, 5);
  assert.deepEqual(await places(wez), [
    "0 %0 38x24+0+0",
    "0 %1 41x12+39+0",
    "0 %2 41x11+39+13",
    "1 %3 40x12+0+0",
    "1 %4 80x11+0+13",
    "1 %5 39x12+41+0",
  ]);
  assert.equal(await wez.format("%0", "#{window_active}#{pane_active}"), "11");
  assert.equal((await wez.rows()).at(-1).tab_title, "mate3 mate4 mate5");
}, SMALL);

testOnWezTerm("config.toml chooses a grid and the lead's width", async (wez) => {
  wez.write(CONFIG, '\ufeff[team]\r\n\r\nlayout = "grid"\r\nlead_width = 80\r\n');
  await team(wez, 3);
  assert.deepEqual(await places(wez), ["0 %0 80x50+0+0", "0 %1 59x25+81+0", "0 %2 59x50+141+0", "0 %3 59x24+81+26"]);
});

testOnWezTerm("a column stays a column however small its panes get", async (wez) => {
  await team(wez, 3, { CLAUDE_WEZ_TEAM_LAYOUT: "column" });
  assert.deepEqual(await geometry(wez), ["24x24+0+0 *", "55x8+25+0", "55x7+25+9", "55x7+25+17"]);
}, SMALL);

testOnWezTerm("the variable overrides the file, and tabs are named for their teammates", async (wez) => {
  wez.write(CONFIG, '[team]\nlayout = "grid"');
  await team(wez, 2, { CLAUDE_WEZ_TEAM_LAYOUT: "tabs" });
  assert.deepEqual((await wez.rows()).map((row) => `${row.tab_title} ${row.size.cols}`), [
    " 200",
    "mate1 200",
    "mate2 200",
  ]);
});

testOnWezTerm("the tmux layout obeys Claude Code's calls to the cell", async (wez) => {
  await team(wez, 2, { CLAUDE_WEZ_TEAM_LAYOUT: "tmux" });
  assert.deepEqual(await places(wez), ["0 %0 24x24+0+0", "0 %2 55x12+25+0", "0 %1 55x11+25+13"]);
}, SMALL);

testOnWezTerm("a team keeps to the lead's part of the tab", async (wez) => {
  await wez.cli("split-pane", "--pane-id", 0, "--bottom", "--cells", 10);
  await team(wez, 2);
  assert.deepEqual(await geometry(wez), ["60x39+0+0", "139x19+61+0", "139x19+61+20", "200x10+0+40 *"]);
});

testOnWezTerm("a team is evened after its window is resized, unless a divider has been dragged", async (wez) => {
  await team(wez, 2);
  await resizeTab(wez, [[60, 40], [99, 34], [99, 5]]);
  await eventually(async () => `${await geometry(wez)}` === "48x40+0+0 *,111x20+49+0,111x19+49+21");
  await resizeTab(wez, [[70, 40], [89, 20], [89, 19]]);
  await wez.tmux("list-panes");
  await resizeTab(wez, [[70, 50], [89, 30], [89, 19]]);
  assert.deepEqual(await places(wez), ["0 %0 70x50+0+0", "0 %1 89x30+71+0", "0 %2 89x19+71+31"]);
}, { needs: TEST_ALL });

testOnWezTerm("a wrong key or value names the file, the key and the choices, and Claude Code starts", async (wez) => {
  const path = wez.write(CONFIG, '[team]\nlayout = "spiral"\nlead_width = "wide"\nsize = 1\n[teams]\n');
  const { stderr, add } = await startLead(wez, { CLAUDE_WEZ_TEAM_LAYOUT: "ring" });
  assert.deepEqual(stderr.replaceAll(`claude-wez: ${path}: `, "").trimEnd().split("\n"), [
    'team.layout = "spiral" is ignored; it must be one of auto, column, grid, tabs, tmux',
    'team.lead_width = "wide" is ignored; it must be a share from "1%" to "99%", in quotes, or a number of columns',
    "team.size is ignored; the keys of [team] are layout, lead_width, color_text",
    stderr.match(/teams is ignored; settings go under \[team\].*/)[0],
    'claude-wez: CLAUDE_WEZ_TEAM_LAYOUT="ring" is ignored; it must be one of auto, column, grid, tabs, tmux',
  ]);
  assert.equal(await add(), "%1");
  wez.write(CONFIG, "[team\n");
  assert.match((await startLead(wez)).stderr, /config\.toml: line 1: .*the whole file is ignored/);
});

testOnWezTerm("a teammate's prose is in the scheme's colour, unless the user asks for its own", async (wez) => {
  const coloursOf = (id) =>
    JSON.parse(Deno.readTextFileSync(`${wez.instance}/private/state.json`)).sessions[0].windows[0].panes[id].colours;
  await team(wez, 1);
  assert.equal(await wez.tmux("show", "-pv", "-t", "%1", "window-style"), "bg=default,fg=yellow");
  assert.equal(coloursOf(1), undefined);
  wez.write(CONFIG, "[team]\ncolor_text = true");
  await team(wez, 1);
  assert.match(coloursOf(2), /^\x1b\]10;#cdcd55/);
});
