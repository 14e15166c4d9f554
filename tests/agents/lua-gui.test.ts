// The Lua module, in WezTerm's GUI.
import { inboxOf, startAgent } from "../support/agents.ts";
import { assert, eventually } from "../support/assert.ts";
import { testOnWezTerm } from "../support/terminal.ts";
import { ROOT } from "../support/tools.ts";

/**
 * Loads the module beside a tab bar and a status of the user's own. Lua can't read what a window shows, so the module is
 * given windows that write it to files.
 */
const LUA = `
local function write(name, text)
  local file = io.open(wezterm.home_dir .. '/' .. name, 'w')
  file:write(text)
  file:close()
end
local function recording(window)
  return setmetatable({
    set_left_status = function(_, text) write('left', text) end,
    set_right_status = function(_, text) write('right', text) end,
  }, { __index = function(_, name) return function(_, ...) return window[name](window, ...) end end })
end
local function recording_windows()
  local windows = {}
  for at, window in ipairs(wezterm.gui.gui_windows()) do windows[at] = recording(window) end
  return windows
end
local function on(event, handler)
  wezterm.on(event, function(window, ...) handler(recording(window), ...) end)
end

package.loaded.wezterm = setmetatable({ on = on, gui = { gui_windows = recording_windows } }, { __index = wezterm })
local agents = dofile '${ROOT}/lib/marks/claude-wez.lua'
package.loaded.wezterm = wezterm

wezterm.on('format-tab-title', function(tab)
  write('mark', agents.mark(tab))
  return 'mine'
end)
wezterm.on('update-status', function(window) window:set_right_status 'my status' end)
agents.apply_to_config(config)`;

function holds(wez, file, wanted) {
  return eventually(() => assert.equal(wez.read(file), wanted) ?? true, `${file} holds ${wanted}`);
}

/** Every pane is given a title, which its desktop window shows while it has the keyboard. */
function isIn(wez, title) {
  return eventually(async () => assert.match(await wez.desktop.activeTitle(), new RegExp(`${title}$`)) ?? true);
}

async function startElsewhere(wez, project, workspace) {
  const before = await wez.paneIds();
  await wez.cli("spawn", "--new-window", "--workspace", workspace);
  const pane = (await wez.paneIds()).find((id) => !before.includes(id));
  const agent = await startAgent(wez, "claude", { pane, project, mode: "dialog" });
  await wez.tmux("select-pane", "-t", pane, "-T", `in ${project}`);
  await eventually(async () => (await wez.rows()).some(({ tab_title }) => tab_title.startsWith(`🔔 ${project}`)));
  return agent;
}

for (const [kind, domain] of [["the GUI", undefined], ["a GUI on a mux server", "unix"]]) {
  const options = { gui: true, cols: 80, rows: 24, domain, lua: LUA };

  testOnWezTerm(`in ${kind}, the keys cross windows and workspaces, and the count takes the free end`, async (wez) => {
    await wez.tmux("select-pane", "-t", "%0", "-T", "at home");
    const home = await wez.desktop.xdotool("getactivewindow");
    const shop = await startElsewhere(wez, "shop", "default");
    await startElsewhere(wez, "blog", "other");
    await holds(wez, "left", " 🔔2 ");
    await wez.desktop.xdotool("windowactivate", "--sync", home);

    for (const [key, title] of [["j", "in shop"], ["j", "in blog"], ["j", "in shop"], ["b", "at home"]]) {
      await wez.press(`ctrl+shift+${key}`);
      await isIn(wez, title);
    }
    await wez.ok(["claude-wez", "relay", "jump", "shop"]);
    await isIn(wez, "in shop");
    await wez.press("ctrl+shift+i");
    // Until WezTerm next renews the window's title, the picker has that of any overlay.
    await isIn(wez, "(Agents|wezterm)");
    await wez.press("2");
    await isIn(wez, "in blog");

    await shop.become("busy");
    await holds(wez, "left", " 🔔1 ");
    assert.deepEqual([wez.read("right"), shop.accidents()], ["", []]);
  }, options);

  testOnWezTerm(`in ${kind}, the focused pane stays finished while WezTerm is minimised`, async (wez) => {
    const shop = await startAgent(wez, "claude", { pane: "%0", project: "shop", mode: "dialog" });
    await holds(wez, "mark", "🔔 shop ");
    await holds(wez, "left", " 🔔1 ");
    await shop.become("busy");
    await holds(wez, "mark", "… ");
    await holds(wez, "left", "");

    const window = await wez.desktop.xdotool("getactivewindow");
    await wez.desktop.xdotool("windowminimize", "--sync", window);
    await shop.become("dialog");
    await holds(wez, "mark", "🔔 shop ");
    await shop.become("ready");
    await eventually(async () => (await inboxOf(wez))[0].status === "finished");
    await wez.desktop.xdotool("windowactivate", "--sync", window);
    await eventually(async () => (await inboxOf(wez))[0].status === "idle");
  }, options);
}
