// Scripted agents in panes, and the relay's command line.
import { quote } from "../../lib/os/quote.ts";
import { eventually } from "./assert.ts";
import { DENO, ROOT } from "./tools.ts";

let count = 0;

/** An agent that runs as npm's programs do: an interpreter, and a script with the agent's name. `command` starts it. */
export function scriptedAgent(terminal, kind, mode = "ready") {
  const name = `agent${count++}`;
  const script = terminal.write(
    `agents/${kind}.js`,
    `import ${JSON.stringify(`${ROOT}/tests/support/scripted-agent.ts`)};`,
  );
  const events = () => terminal.read(`${name}.events`).split("\n").slice(0, -1).map((line) => JSON.parse(line));
  const modes = () => events().filter((event) => event.mode);
  terminal.write(`${name}.mode`, mode);
  const agent = {
    command: [DENO, "run", "-A", "--no-config", script, kind, name],
    /** Its pid, its directory and its own arguments. */
    started: () => events()[0].started,
    prompts: () => events().flatMap((event) => event.prompt ?? []),
    /** Whether it has exited by itself, on Ctrl-D. */
    hasQuit: () => events().some((event) => event.quit),
    /** Everything that it was made to do, other than take a prompt. */
    accidents: () => events().filter((event) => event.answered ?? event.ran ?? event.control),
    async become(wanted) {
      terminal.write(`${name}.mode`, wanted);
      await eventually(() => modes().at(-1)?.mode === wanted);
      // The terminal has drawn it by the time that it has answered something else.
      await terminal.screen(agent.pane ?? "%0");
    },
    /** Runs the relay as a command of this agent's would. */
    relay: (args, options) => relay(terminal, args, { ...options, env: { TMUX_PANE: agent.pane, ...options?.env } }),
  };
  return agent;
}

/** Starts an agent from a shell, as a user does. `project` is a folder in HOME to start it in. */
export async function startAgent(terminal, kind, { mode = "ready", pane, args = [], project } = {}) {
  const agent = scriptedAgent(terminal, kind, mode);
  agent.pane = pane ?? await terminal.open();
  if (project) Deno.mkdirSync(`${terminal.home}/${project}`, { recursive: true });
  const enter = project ? `cd ~/${quote(project)}; ` : "";
  await terminal.tmux("send-keys", "-t", agent.pane, enter + quote(...agent.command, ...args), "Enter");
  await agent.become(mode);
  return agent;
}

/** Makes `relay start KIND` run a command. */
export function setCommand(terminal, kind, command) {
  terminal.write(
    ".config/claude-wez/agents.toml",
    `[[agent]]\nname = "${kind}"\ncommand = ${JSON.stringify(command)}\n`,
  );
}

/** Runs the relay, so that what it has printed on stderr can be read before it ends. */
export function startRelay(terminal, args) {
  const child = terminal.spawn(["claude-wez", "relay", ...args]);
  const running = { stderr: "" };
  const read = async () => {
    for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) running.stderr += text;
  };
  running.ended = Promise.all([child.status, new Response(child.stdout).text(), read()])
    .then(([{ code }, stdout]) => ({ code, stdout, stderr: running.stderr }));
  return running;
}

export function relay(terminal, args, options) {
  return terminal.run(["claude-wez", "relay", ...args], options);
}

export async function relayJson(terminal, ...args) {
  return JSON.parse(await terminal.ok(["claude-wez", "relay", ...args, "--json"]));
}

/** What lies between a message's header and its instructions or closing line. */
export function bodyIn(prompt) {
  return prompt.match(/^.*\n([^]*?)\n(?:\n\[RESPONSE INSTRUCTIONS\]|\[END OF AI MESSAGE)/)[1];
}

/** Shows a recorded screen in a new pane, under a program with the agent's name. Its pid goes in the file PANE.pid. */
export async function showScreen(terminal, { kind, rows, cursor: [x, y], title }, { program = kind } = {}) {
  const drawn = rows.map((row, at) => `\x1b[${at + 1}H${row}`).join("");
  const file = terminal.write(`screen${count++}`, `\x1b]2;${title}\x07${drawn}\x1b[${y + 1};${x + 1}H`);
  const script = 'stty raw -echo; echo $$ >"$HOME/$TMUX_PANE.pid"; exec -a "$0" cat "$1" -';
  const pane = await terminal.open("/bin/bash", "-c", script, program, file);
  await eventually(async () => await terminal.format(pane, "#{cursor_x},#{cursor_y}") === `${x},${y}`);
  return pane;
}

export async function inboxOf(terminal) {
  return JSON.parse(await terminal.ok(["claude-wez", "inbox", "--json"]));
}

/** Has the user's command log what is announced. Gives a function that reads each event's title, status and words. */
export function recordEvents(terminal) {
  terminal.write(".config/claude-wez/config.toml", '[marks]\ncommand = ["sh", "-c", "cat >>~/events"]\n');
  return () =>
    terminal.read("events").split("\n").slice(0, -1).map((line) => JSON.parse(line))
      .map(({ title, status, wants, said }) => `${title} ${status} ${wants ?? said}`);
}
