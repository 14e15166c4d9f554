// What the program counts on in WezTerm's socket protocol. The same tests run on the real one and on the stand-in.
import { parseScreen } from "../../lib/agents/screen.ts";
import { WezTerm } from "../../lib/wezterm/cli.ts";
import { readRowsAnswer } from "../../lib/wezterm/lines.ts";
import { lines } from "../../lib/wezterm/protocol.ts";
import { REAL_WEZTERM } from "../support/needs.ts";
import { testOnWezTerm } from "../support/terminal.ts";
import { readPaneList } from "../../lib/wezterm/pane-list.ts";
import { assert, eventually } from "../support/assert.ts";
import { contract, freezes, geometry, openStuck, shows, split } from "../support/contract.ts";
import { CTRL, MESSAGE, Socket } from "../support/frames.ts";

const resize = (pane, cols, rows, tab = 0) => [MESSAGE.resize, tab, pane, rows, cols, 8 * cols, 16 * rows, 0];
const key = (character, modifiers = 0) => [MESSAGE.sendKeyDown, 1, 0, character.codePointAt(0), modifiers, 0];

function onSocket(name, body) {
  contract(name, async (wez) => {
    using socket = await Socket.open(wez.plain.WEZTERM_UNIX_SOCKET);
    const tell = async (...requests) => {
      const answers = await socket.ask(...requests);
      assert.deepEqual(answers.map(({ message }) => message), requests.map(() => MESSAGE.done));
    };
    await body(wez, { socket, tell });
  });
}

async function dimensions(socket, pane) {
  const [{ message, fields }] = await socket.ask([MESSAGE.getDimensions, pane]);
  assert.equal(message, MESSAGE.dimensions);
  const names = "pane x y shape visible cols rows kept top oldest dpi width height reversed".split(" ");
  const named = fields.named(...names);
  assert.equal(fields.rest.length, 0);
  return named;
}

/** Opens pane 1, and gives a function that has it print something and then tells how its rows are numbered. */
async function openPrinter(wez, socket) {
  await split(wez, 0, "right", 40, "stty -echo; printf ready; while read name; do cat $name; done");
  await shows(wez, 1, "ready");
  let count = 0;
  return async (text) => {
    const mark = `mark${++count}`;
    wez.write(mark, `${text}\x1b]2;${mark}\x07`);
    await wez.cli("send-text", "--pane-id", 1, "--no-paste", "--", `${mark}\r`);
    await eventually(async () => (await wez.rows())[1].title === mark);
    const { y, kept, top, oldest } = await dimensions(socket, 1);
    return { y, kept, top, oldest };
  };
}

onSocket("a batch of Resize messages moves dividers, and leaves the focus", async (wez, { socket, tell }) => {
  await split(wez, 0, "right", 30);
  await split(wez, 1, "bottom", 4);
  await wez.cli("activate-pane", "--pane-id", 0);
  await tell(resize(0, 24, 24), resize(1, 55, 11), resize(2, 55, 12));
  assert.deepEqual(await geometry(wez), ["0 24x24+0+0*", "1 55x11+25+0", "2 55x12+25+12"]);
  await eventually(async () => await dimensions(socket, 0) && socket.notices.length > 0);
});

onSocket("Resize tells the pane's program", async (wez, { tell }) => {
  await split(wez, 0, "right", 30, "read line; stty size; exec cat");
  await tell(resize(0, 59, 24), resize(1, 20, 24), [MESSAGE.writeToPane, 1, "\r"]);
  await shows(wez, 1, "24 20");
});

onSocket("a half-sent batch leaves the tab the wrong size", async (wez, { tell }) => {
  await split(wez, 0, "right", 30);
  await tell(resize(0, 20, 24));
  assert.deepEqual(await geometry(wez), ["0 20x24+0+0", "1 30x24+21+0*"]);
  await wez.cli("kill-pane", "--pane-id", 1);
  assert.deepEqual(await geometry(wez), ["0 51x24+0+0*"]);
});

onSocket("across a divider, a tab takes the size of the first side alone", async (wez, { tell }) => {
  await split(wez, 0, "right", 30);
  await tell(resize(1, 30, 10));
  assert.deepEqual(await geometry(wez), ["0 49x24+0+0", "1 30x10+50+0*"]);
  await wez.cli("zoom-pane", "--pane-id", 1, "--zoom");
  assert.deepEqual(await geometry(wez), ["0 49x24+0+0", "1 80x24+50+0*"]);
});

onSocket("a batch can resize a whole tab, and a new tab takes the size of the active one", async (wez, { tell }) => {
  const sizeOfNewTab = async () => {
    const id = Number(await wez.cli("spawn", "--pane-id", 0, "--", "cat"));
    const { size } = (await wez.rows()).find((row) => row.pane_id === id);
    return `${size.cols}x${size.rows}`;
  };
  await split(wez, 0, "right", 30);
  assert.equal(await sizeOfNewTab(), "80x24");
  await tell(resize(0, 60, 40), resize(1, 59, 40));
  assert.equal(await sizeOfNewTab(), "80x24");
  await tell([MESSAGE.setFocusedPane, 0]);
  assert.equal(await sizeOfNewTab(), "120x40");
});

onSocket("in a zoomed tab Resize sizes the pane alone, until the tab is unzoomed", async (wez, { tell }) => {
  await split(wez, 0, "right", 30);
  await wez.cli("zoom-pane", "--pane-id", 1, "--zoom");
  await tell(resize(0, 20, 24), resize(1, 59, 24));
  assert.deepEqual(await geometry(wez), ["0 20x24+0+0", "1 59x24+50+0*"]);
  await wez.cli("zoom-pane", "--pane-id", 1, "--unzoom");
  assert.deepEqual(await geometry(wez), ["0 49x24+0+0", "1 30x24+50+0*"]);
});

onSocket("a request that fails gets an error with its serial, and the rest go on", async (wez, { socket }) => {
  await split(wez, 0, "right", 30);
  const failing = [resize(9, 5, 5), resize(0, 49, 24, 9), [MESSAGE.setFocusedPane, 9], [MESSAGE.getDimensions, 9]];
  failing.push([MESSAGE.writeToPane, 9, "x"], [MESSAGE.setWindowWorkspace, 9, "x"], [999]);
  const answers = await socket.ask(...failing, [MESSAGE.setFocusedPane, 0]);
  assert.deepEqual(answers.map(({ message }) => message), [...failing.map(() => MESSAGE.error), MESSAGE.done]);
  assert.equal(answers[0].fields.text(), "Error: no such pane 9");
  assert.equal(answers[1].fields.text(), "Error: no such tab 9");
  assert.deepEqual(await geometry(wez), ["0 49x24+0+0*", "1 30x24+50+0"]);
});

onSocket("the socket's list of panes reads as the CLI's, and in any other form not at all", async (wez, { socket }) => {
  await split(wez, 0, "right", 30, "seq 200; printf '\\033]2;題 é\\007\\033[?25lend'; exec cat");
  await split(wez, 0, "top", 4);
  await wez.cli("zoom-pane", "--pane-id", 1, "--zoom");
  await wez.cli("set-tab-title", "--tab-id", 0, "--", "\ufeff日本 ".repeat(50));
  await wez.cli("spawn", "--pane-id", 0, "--", "cat");
  await wez.cli("spawn", "--new-window", "--workspace=away", "--", "cat");
  await shows(wez, 1, "end");
  const bodyNow = async () => (await socket.ask([MESSAGE.listPanes]))[0].fields.rest;
  await eventually(async () => {
    const listed = (await wez.rows()).map(({ window_title: _, ...row }) => row);
    assert.deepEqual(readPaneList({ body: await bodyNow() }), listed);
    return listed.length === 5;
  });

  const body = await bodyNow();
  assert.equal(readPaneList({ body: Uint8Array.of(...body, 0) }), undefined);
  for (let end = 0; end < body.length; end++) assert.equal(readPaneList({ body: body.subarray(0, end) }), undefined);
});

onSocket("SetWindowWorkspace moves one window", async (wez, { tell }) => {
  for (let i = 0; i < 2; i++) await wez.cli("spawn", "--new-window", "--workspace=away", "--", "cat");
  await tell([MESSAGE.setWindowWorkspace, 2, "日本"]);
  const places = (await wez.rows()).map((row) => `${row.window_id} ${row.workspace}`);
  assert.deepEqual(places.sort(), ["0 default", "1 away", "2 日本"]);
});

onSocket("WriteToPane carries any bytes", async (wez, { tell }) => {
  await openStuck(wez);
  const bytes = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  await tell([MESSAGE.writeToPane, 1, bytes]);
  wez.write("go", "");
  await eventually(() => Deno.readFileSync(`${wez.home}/got`).join() === bytes.join());
});

onSocket("WriteToPane stops every other call until it is read", async (wez, { tell }) => {
  await openStuck(wez);
  const sending = tell([MESSAGE.writeToPane, 1, "x".repeat(200_000)]);
  await freezes(wez);
  wez.write("go", "");
  await sending;
  await eventually(() => wez.read("got").length === 200_000);
});

onSocket("SendKeyDown never blocks, and its key follows a paste that is held", async (wez, { tell }) => {
  await openStuck(wez);
  const input = "x".repeat(200_000);
  await wez.ok(["wezterm", "cli", "--no-auto-start", "send-text", "--pane-id", "1"], { input });
  await tell(key("c", CTRL), key("é"));
  assert.equal((await wez.rows()).length, 2);
  wez.write("go", "");
  await eventually(() => wez.read("got") === `${input}\x03é`);
});

onSocket("a character's key sends that character, but for DEL and BS", async (wez, { tell }) => {
  await openStuck(wez);
  wez.write("go", "");
  const plain = [..."\0\x03\t\n\r\x1baZ~日😀"];
  await tell(
    ...plain.map((each) => key(each)),
    key("\x7f"),
    key("\x08"),
    ...[..."h8? [1"].map((each) => key(each, CTRL)),
  );
  const expected = `${plain.join("")}\x1b[3~\x7f\x08\x7f\x7f\0\x1b1`;
  await eventually(() => assert.equal(wez.read("got"), expected) ?? true);
});

onSocket("a program that asks for modifyOtherKeys gets Ctrl keys as sequences", async (wez, { tell }) => {
  await openStuck(wez, "printf '\\033[>4;2m'");
  wez.write("go", "");
  await tell(key("c", CTRL), key("h", CTRL), key("\x03"));
  await eventually(() => assert.equal(wez.read("got"), "\x1b[27;5;99~\x1b[27;5;104~\x03") ?? true);
});

onSocket("a pane's dimensions give its cursor, its size and its rows' numbers", async (wez, { socket }) => {
  await split(wez, 0, "right", 40, "seq 100; printf 'end\\033[?25l'; exec cat");
  await shows(wez, 1, "end");
  assert.deepEqual(await dimensions(socket, 1), {
    ...{ pane: 1, x: 3, y: 100, shape: 0, visible: 0 },
    ...{ cols: 40, rows: 24, kept: 101, top: 77, oldest: 0 },
    ...{ dpi: 0, width: 320, height: 384, reversed: 0 },
  });
});

onSocket("rows keep their numbers when the scrollback is full, erased or reset", async (wez, { socket }) => {
  const print = await openPrinter(wez, socket);
  assert.deepEqual(await print("x\n".repeat(5000)), { y: 5000, kept: 3524, top: 4977, oldest: 1477 });
  assert.deepEqual(await print("\x1b[3J"), { y: 5000, kept: 24, top: 4977, oldest: 4977 });
  assert.deepEqual(await print("x\n".repeat(10) + "\x1b[H\x1b[2J"), { y: 4987, kept: 34, top: 4987, oldest: 4977 });
  assert.deepEqual(await print("\x1bc"), { y: 4987, kept: 24, top: 4987, oldest: 4987 });
});

onSocket("the alternate screen numbers its rows apart, and leaves the others' numbers", async (wez, { socket }) => {
  const print = await openPrinter(wez, socket);
  const before = await print("x\n".repeat(100));
  assert.deepEqual(await print("\x1b[?1049h\x1b[H"), { y: 0, kept: 24, top: 0, oldest: 0 });
  assert.deepEqual(await print("x\n".repeat(50)), { y: 50, kept: 24, top: 27, oldest: 27 });
  assert.deepEqual(await print("\x1b[?1049l"), before);
  assert.deepEqual(await print("\x1b[?1049h\x1b[H"), { y: 27, kept: 24, top: 27, oldest: 27 });
});

onSocket("the answer to GetLines changes with the screen, and only with it", async (wez, { socket }) => {
  const print = await openPrinter(wez, socket);
  const answer = async () => {
    const [{ message, fields }] = await socket.ask([MESSAGE.getLines, 1, 1, 0, 24]);
    assert.equal(message, MESSAGE.lines);
    return `${fields.rest}`;
  };
  const before = await answer();
  assert.equal(await answer(), before);
  await print("more");
  assert.notEqual(await answer(), before);
});

onSocket("a tab's title is set by one message", async (wez, { tell }) => {
  await tell([MESSAGE.setTabTitle, 0, "🔔 日本"]);
  assert.equal((await wez.rows())[0].tab_title, "🔔 日本");
});

testOnWezTerm("the rows on real WezTerm's socket have the text and the faintness that its CLI gives", async (wez) => {
  const text = [
    "plain \x1b[2mdim\x1b[0m \x1b[90mgrey\x1b[0m \x1b[38;2;130;130;130mtrue grey\x1b[1;31;44m red\x1b[0m",
    "語 \x1b[2m語e\u0301\x1b[0m 👍 \x1b]8;;https://example.com\x07link\x1b]8;;\x07 \x1b[4:3;58;5;1mcurly\x1b[0m",
    // A row that has been written over is kept cell by cell.
    "語語 written over\r\x1b[2m❯\x1b[0m",
  ];
  const pane = await wez.open("sh", "-c", `cat ${wez.write("text", text.join("\n"))} -`);
  await wez.shows(pane, "over");
  const wezterm = new WezTerm(wez.plain.WEZTERM_UNIX_SOCKET, { env: wez.plain });
  const [answer] = await wezterm.ask([lines(1, 0, 3)]);
  const printed = (await wez.tmux("capture-pane", "-p", "-e", "-E2", "-t", pane)).split("\n");
  assert.deepEqual(parseScreen(readRowsAnswer(answer, 0, 3), 0, 0), parseScreen(printed, 0, 0));
}, { needs: REAL_WEZTERM });
