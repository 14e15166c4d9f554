// What the program counts on in WezTerm's GUI, by itself and attached to a mux server. The stand-in has no GUI.
import { assert, eventually } from "../support/assert.ts";
import { shows, split } from "../support/contract.ts";
import { MESSAGE, Socket } from "../support/frames.ts";
import { testOnWezTerm } from "../support/terminal.ts";

const SMALL = { gui: true, cols: 80, rows: 24, launch: false };

for (const [kind, domain] of [["the GUI", undefined], ["a GUI on a mux server", "unix"]]) {
  testOnWezTerm(`wezterm: in ${kind}, typed keys reach the active pane`, async (wez) => {
    await wez.type("echo $((6 * 7))\n");
    await shows(wez, 0, "42");
    assert.deepEqual((await wez.guiRows()).map(({ size }) => `${size.cols}x${size.rows}`), ["80x24"]);
  }, { ...SMALL, domain });

  testOnWezTerm(`wezterm: ${kind} follows Resize messages`, async (wez) => {
    await split(wez, 0, "right", 30);
    const { size } = (await wez.rows())[0];
    const resize = (
      pane,
      cols,
    ) => [MESSAGE.resize, 0, pane, 24, cols, cols * size.pixel_width / size.cols, size.pixel_height, size.dpi];
    using socket = await Socket.open(wez.plain.WEZTERM_UNIX_SOCKET);
    await eventually(async () => {
      // An attached GUI can answer with a stale size, which undoes the batch.
      await socket.ask(resize(0, 24), resize(1, 55));
      return (await wez.guiRows()).map((row) => row.size.cols).join() === "24,55";
    });
  }, { ...SMALL, domain });
}

testOnWezTerm("wezterm: the GUI draws in the configured colours", async (wez) => {
  await eventually(async () => {
    await wez.screenshot(`${wez.home}/screen.png`);
    return await wez.ok(["convert", "screen.png", "-format", "%[hex:p{800,520}]", "info:"]).then((hex) =>
      /^(12)+(34)+(56)+$/.test(hex)
    );
  });
}, { ...SMALL, lua: "config.colors = { background = '#123456' }", needs: ["import", "convert"] });
