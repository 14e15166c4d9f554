// An agent's flags, as they would be had it been started with the mode and the model that the user chose last. Given again
// as they were, they would undo that choice.
import type { Entry } from "../agents/entry.ts";
import { lastLines } from "../agents/transcript.ts";
import type { Line } from "../agents/turns.ts";
import type { SavedAgent } from "./workspace.ts";

type Flag = string[];

/** Those of a transcript's last lines that this very process wrote. Earlier ones say how it was run before. */
function linesSince(transcript: string | undefined, started: number | undefined): Line[] {
  return lastLines(transcript ?? "").filter(({ timestamp }) => Date.parse(timestamp) >= (started ?? Infinity));
}

function wordOf(value: unknown): string | undefined {
  return typeof value === "string" && /^\w\S*$/.test(value) ? value : undefined;
}

function withClaudesMode(flags: Flag[], mode: string | undefined): Flag[] {
  if (mode === undefined) return flags;
  const skips = "--dangerously-skip-permissions";
  const others = flags.filter(([name]) => name !== "--permission-mode");
  if (mode === "bypassPermissions" && others.some(([name]) => name === skips)) return others;
  // The user can still go back to that mode, as they could before.
  const allowing = others.map((flag) => flag[0] === skips ? ["--allow-dangerously-skip-permissions"] : flag);
  return [...allowing, ["--permission-mode", mode]];
}

/** Claude Code itself resumes with the model of the last answer. */
function withClaudesModel(flags: Flag[], lines: Line[]): Flag[] {
  const others = flags.filter(([name]) => name !== "--model");
  for (const { type, message } of lines.toReversed()) {
    if (type === "assistant" && wordOf(message?.model)) return others;
    const command = `${message?.content}`.match(/^<command-name>\/model<[^]*<command-args>(.*)</);
    if (command) return wordOf(command[1]) ? [...others, ["--model", command[1]]] : others;
  }
  return flags;
}

function withCodexsSettings(flags: Flag[], lines: Line[]): Flag[] {
  const turn = lines.findLast(({ type }) => type === "turn_context")?.payload;
  const [model, approval, sandbox] = [turn?.model, turn?.approval_policy, turn?.sandbox_policy?.type].map(wordOf);
  if (!model || !approval || !sandbox) return flags;
  const settings: [key: string, names: string[], value: string][] = [
    ["model", ["-m", "--model"], model],
    ["approval_policy", ["-a", "--ask-for-approval"], approval],
    ["sandbox_mode", ["-s", "--sandbox"], sandbox],
  ];
  return flags.flatMap(([name, ...values]) => {
    if (/^--(yolo|full-auto|dangerously-bypass-approvals)/.test(name)) {
      return [["-c", `approval_policy=${approval}`], ["-c", `sandbox_mode=${sandbox}`]];
    }
    for (const [key, names, value] of settings) {
      if (names.includes(name)) return [[name, value]];
      if (values[0]?.startsWith(`${key}=`)) return [[name, `${key}=${value}`]];
    }
    return [[name, ...values]];
  });
}

/** `flags` are the saved ones that may be given again. */
export function withLastChoices(entry: Entry, saved: SavedAgent, flags: Flag[], transcript?: string): Flag[] {
  const lines = linesSince(transcript, saved.origin?.seen);
  if (entry.publishes === "codex") return withCodexsSettings(flags, lines);
  if (entry.publishes !== "claude-code") return flags;
  const mode = saved.mode ?? wordOf(lines.findLast((line) => line.permissionMode)?.permissionMode);
  return withClaudesModel(withClaudesMode(flags, mode), lines);
}
