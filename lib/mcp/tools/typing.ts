// The tools that run commands and press keys.
import { findPane, writeTo } from "../../connection/panes.ts";
import { Failure } from "../../os/failure.ts";
import { encodeKey, parseKey } from "../../tmux/syntax/keys.ts";
import { z } from "../sdk.ts";
import { paneArgument, timeoutArgument, type Tool, tool, type ToolAnswer, type ToolCall } from "../tool.ts";
import { REPORT, report, resultUri } from "../tracking/tracker.ts";

const RUN_TIMEOUT = 60;
/** tmux would take the words "up" and "end" for keys too. */
const KEY_NAME = /^([CMS]-)*[A-Z]\w+$|^([CMS]-)+.$/;

const commandArgument = z.string().describe("A command for the pane's own shell. It may have many lines.");

async function typeInto(call: ToolCall, target: string, text: string, keys: string[]): Promise<string> {
  const connection = await call.connection();
  const { id, dead, inputOff, inMode } = await findPane(connection, target);
  if (dead || inputOff) throw new Failure(`pane ${id} ${dead ? "has exited" : "has its input turned off"}`);
  if (inMode && keys.length > 0) await connection.run("copy-mode", "-q", "-t", id);
  call.typed.note(id, text + keys.filter((key) => bytesOf(key) === undefined).join(""));
  await writeTo(connection, id, text, "type");
  // Real tmux knows the pane's key modes, but send-keys would also reach the panes that are synchronized with it.
  const isShared = keys.length > 0 &&
    await connection.run("display-message", "-p", "-t", id, "#{pane_synchronized}") === "1\n";
  if (isShared) await writeTo(connection, id, keys.map((key) => bytesOf(key) ?? key).join(""), "type");
  else if (keys.length > 0) await connection.run("send-keys", "-t", id, "--", ...keys);
  return id;
}

function bytesOf(name: string): string | undefined {
  const key = parseKey(name);
  return key && encodeKey(key);
}

async function typeUntracked(call: ToolCall, target: string, text: string, withEnter: boolean): Promise<ToolAnswer> {
  const isName = !withEnter && KEY_NAME.test(text) && bytesOf(text) !== undefined;
  const pane = await typeInto(call, target, isName ? "" : text, isName ? [text] : withEnter ? ["Enter"] : []);
  const { id } = call.tracker.noteUntracked(pane, text);
  return {
    text: `${withEnter ? "Interactive command started (rawMode)." : "Keys sent without Enter."}\n\n` +
      `It is not tracked. Use capture-pane on ${pane} to see what it did.\n\nCommand ID: ${id}`,
    data: { commandId: id, tracked: false },
  };
}

export const executeCommand: Tool = tool({
  name: "execute-command",
  description:
    "Starts a command in a pane's own shell and returns at once; get-command-result then has its output and " +
    "exit code. Commands for one pane queue. To wait for the result, use run-command. For a REPL, an editor or ssh, " +
    "use rawMode or noEnter, and read the pane with capture-pane.",
  effect: "types",
  doing: "executing command",
  input: {
    paneId: paneArgument,
    command: commandArgument,
    rawMode: z.boolean().optional().describe("Type the text and Enter to whatever is in the pane, untracked"),
    noEnter: z.boolean().optional()
      .describe("Type the text without Enter, untracked. A key's name (Up, Escape, Tab, F1, C-c) presses that key."),
  },
  output: { commandId: z.string(), tracked: z.boolean(), uri: z.string().optional() },
  async run({ paneId, command, rawMode, noEnter }, call) {
    if (rawMode || noEnter) return await typeUntracked(call, paneId, command, !noEnter);
    const { id, pane } = await call.tracker.submit(call.connection, paneId, command);
    call.typed.note(pane, command);
    return {
      text: `Command execution started.\n\nIts result will be at ${resultUri(id)}\n\n` +
        `Read or subscribe to that resource, or call get-command-result.\n\nCommand ID: ${id}`,
      data: { commandId: id, tracked: true, uri: resultUri(id) },
    };
  },
});

export const getCommandResult: Tool = tool({
  name: "get-command-result",
  description:
    "Gives the output and exit code of a command that execute-command or run-command started, or its output so far.",
  effect: "reads",
  doing: "retrieving command result",
  input: { commandId: z.string().describe("The id that came with the command") },
  output: REPORT,
  async run({ commandId }, { tracker }) {
    const command = tracker.find(commandId);
    return command ? await report(command) : { text: `Command not found: ${commandId}`, isError: true };
  },
});

export const runCommand: Tool = tool({
  name: "run-command",
  description: "Runs a command in a pane's own shell, where the user can watch it, and waits for its output and exit " +
    "code. cd and export last. At the time-out the command runs on, and get-command-result has it later. " +
    "Cancelling the call presses Ctrl-C.",
  effect: "types",
  doing: "executing command",
  input: { paneId: paneArgument, command: commandArgument, timeout: timeoutArgument(RUN_TIMEOUT) },
  output: REPORT,
  async run({ paneId, command: text, timeout = RUN_TIMEOUT }, { connection, tracker, typed, signal }) {
    const command = await tracker.submit(connection, paneId, text, signal);
    typed.note(command.pane, text);
    await command.wait(timeout * 1000, signal);
    const answer = await report(command);
    if (answer.data.status !== "pending") return answer;
    const later = `Timed out after ${timeout} seconds; the command was left running. Call get-command-result later.`;
    return { ...answer, text: `${answer.text}\n\n${later}\nCommand ID: ${command.id}` };
  },
});

export const sendKeys: Tool = tool({
  name: "send-keys",
  description:
    "Types text and then presses keys in a pane, whatever is running there. To talk to an AI agent, use ask-agent.",
  effect: "types",
  doing: "sending keys",
  input: {
    paneId: paneArgument,
    text: z.string().optional().describe("Typed as it is, before the keys"),
    keys: z.array(z.string()).optional()
      .describe("Keys by tmux's names, such as Enter, Escape, Up, C-c, M-x or F1. Any other item is typed as text."),
  },
  output: { paneId: z.string() },
  async run({ paneId, text = "", keys = [] }, call) {
    if (text === "" && keys.length === 0) throw new Failure("give text, keys or both");
    const id = await typeInto(call, paneId, text, keys);
    return { text: `Keys sent to pane ${id}.`, data: { paneId: id } };
  },
});
