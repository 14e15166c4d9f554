// Sessions and popups as the user sees them, in WezTerm's GUI.
import { assert, eventually } from "../support/assert.ts";
import { testOnWezTerm } from "../support/terminal.ts";

async function desktopWindows(wez) {
  return (await wez.desktop.xdotool("search", "--onlyvisible", "--class", "wezterm")).split("\n").length;
}

function hasDesktopWindows(wez, count) {
  return eventually(async () => await desktopWindows(wez) === count, `the desktop has ${count} windows`);
}

function attached(wez) {
  return wez.tmux("list-sessions", "-F", "#S=#{session_attached}").then((text) => text.replaceAll("\n", " "));
}

for (const [kind, domain] of [["the GUI", undefined], ["a GUI on a mux server", "unix"]]) {
  testOnWezTerm(`in ${kind}, a detached session opens no window and takes no key until it is attached`, async (wez) => {
    // "default" is also the name of the workspace that the GUI is showing.
    await wez.tmux("new-session", "-d", "-s", "default", "-x", "60", "-y", "15", "cat");
    await wez.tmux("new-window", "-t", "default:", "cat", ";", "split-window", "-h", "-t", "default:", "cat");
    await wez.type("echo $((6 * 7))\n");
    await wez.shows("%0", "42");
    assert.equal(await desktopWindows(wez), 1);
    assert.equal(await attached(wez), "default=0 wezterm=1");
    assert.equal(await wez.screen("default:").then((text) => text.trim()), "");

    await wez.tmux("attach-session", "-t", "default");
    await hasDesktopWindows(wez, 2);
    assert.equal(await attached(wez), "default=1 wezterm=1");
    assert.equal(await wez.format("default:", "#{window_width}x#{window_height}"), "80x24");
    await eventually(async () => {
      await wez.type("here");
      return (await wez.screen("default:1.1")).includes("here");
    }, "keys reach the attached session");
    const refused = await wez.tryTmux("resize-window", "-t", "default:", "-x", "300");
    assert.match(refused.stderr, /its desktop window sets its size/);

    await wez.tmux("detach-client");
    await hasDesktopWindows(wez, 1);
    assert.equal(await attached(wez), "default=0 wezterm=1");
    assert.match((await wez.tryTmux("detach-client")).stderr, /not hiding a window that tmux did not open/);
  }, { gui: true, cols: 80, rows: 24, domain });
}
