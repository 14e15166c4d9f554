// An AI agent's terminal interface, with its hazards: Enter approves a dialog, a leading ! runs a command, and text that
// ends in \, @word or $word swallows Enter. It appends what happens to a file, a line of JSON each.
//
// Its files in HOME start with its pane's name: NAME.events, and NAME.mode, which a test writes to change its state.
import { readText } from "../../lib/os/paths.ts";

const LOOKS = {
  claude: { prompt: "❯ ", dialog: " Do you want to proceed?", busy: "esc to interrupt" },
  codex: { prompt: "› ", dialog: "  Would you like to run the following command?", busy: "esc to interrupt" },
  gemini: { prompt: " > ", dialog: "│ Allow execution of: 'rm'?", busy: "(esc to cancel, 1s)" },
};
const [kind, name, ...args] = Deno.args;
const look = LOOKS[kind] ?? { prompt: "", dialog: "", busy: "" };
const base = `${Deno.env.get("HOME")}/${name}`;
let [mode, asked, box, cursor, history] = ["ready", undefined, "", 0, []];
let answers = 0;

const record = (event) => Deno.writeTextFileSync(`${base}.events`, JSON.stringify(event) + "\n", { append: true });

function write(text) {
  for (let bytes = new TextEncoder().encode(text); bytes.length > 0;) {
    bytes = bytes.subarray(Deno.stdout.writeSync(bytes));
  }
}

function draw() {
  const top = `\x1b[H\x1b[2J${history.slice(-15).map((line) => `${line.slice(0, 150)}\r\n`).join("")}`;
  if (mode === "dialog") return write(`${top}${look.dialog}\r\n${look.prompt}1. Yes\r\n  2. No\x1b[A\x1b[3G`);
  if (mode === "dialogs") {
    return write(`${top}Step ${answers + 1}\r\n${look.dialog}\r\n${look.prompt}1. Yes\r\n  2. No`);
  }
  if (mode === "login") return write(`${top}Sign in\r\n${look.prompt}1. With a browser\r\n  2. With a key\r\n`);
  const shown = (text) => text.split("\n").slice(-25).map((line) => line.slice(-150)).join("\r\n  ");
  const rest = box === "" ? "\x1b[2mAsk me anything\x1b[0m" : shown(box.slice(cursor));
  // As in a real agent, the line that shows work pushes the input box down.
  write(
    `${top}${mode === "busy" ? `\r\n${look.busy}` : ""}\r\n${look.prompt}${
      shown(box.slice(0, cursor))
    }\x1b7${rest}\x1b8`,
  );
}

async function submit(prompt) {
  record({ prompt });
  history.push(...prompt.split("\n").map((line) => `  ${line}`));
  const command = prompt.match(/^.* relay reply \S+$/m)?.[0];
  if (mode !== "answer" || !command) return;
  // As in a sandbox: nothing but HOME.
  const options = { args: ["-c", `${command} 'the answer'`], clearEnv: true, env: { HOME: Deno.env.get("HOME") } };
  record({ replied: (await new Deno.Command("/bin/sh", options).output()).code });
}

function insert(text) {
  box = box.slice(0, cursor) + text + box.slice(cursor);
  cursor += text.length;
}

function press(key) {
  // Any key answers one of these, and the next opens at once.
  if (mode === "dialogs") return record({ answered: key }), answers++;
  if (mode === "dialog" || mode === "login") return record({ answered: key });
  if (key === "\x04") {
    record({ quit: true });
    Deno.exit(0);
  } else if (key === "\x01") cursor = 0;
  else if (key === "\x15") [box, cursor] = ["", 0];
  else if (key !== "\r") key < " " ? record({ control: key }) : insert(key);
  else if (/(\\|[@$]\w+)$/.test(box)) insert("\n");
  else {
    if (box.startsWith("!")) record({ ran: box });
    else submit(box);
    [box, cursor] = ["", 0];
  }
}

function paste(text) {
  if (mode === "dialog" || mode === "login") return record({ answered: "paste" });
  if (mode === "deaf") return;
  insert(text.replace(/\r\n?/g, "\n"));
  if (mode === "dialog-on-paste") mode = "dialog";
  if (mode === "exit-on-paste") Deno.exit(0);
}

function follow() {
  const wanted = readText(`${base}.mode`) || asked || "ready";
  if (wanted === asked) return;
  mode = asked = wanted;
  if (mode === "prose") history.push("  Do you want to proceed?", "─".repeat(40));
  draw();
  record({ mode });
}

record({ started: { pid: Deno.pid, directory: Deno.cwd(), args } });
Deno.stdin.setRaw(true);
write("\x1b[?2004h");
addEventListener("unload", () => write("\x1b[?2004l\x1b[H\x1b[2J"));
follow();
setInterval(follow, 50);
let pending = "";
for await (const text of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
  for (pending += text; pending !== "" && !"\x1b[200~".startsWith(pending);) {
    const end = pending.startsWith("\x1b[200~") ? pending.indexOf("\x1b[201~") : undefined;
    if (end === -1) break;
    if (end === undefined) press(pending[0]);
    else paste(pending.slice(6, end));
    pending = pending.slice(end === undefined ? 1 : end + 6);
  }
  draw();
}
