// The server of the WezTerm that the user is in. Checking starts none.
import { AgentList } from "../../agents/list.ts";
import { lastGoodRegistry } from "../../agents/registry.ts";
import { readConfig } from "../../config/config.ts";
import { configPath } from "../../config/paths.ts";
import { connect } from "../../connection/connect.ts";
import { commandFaultPath, findCommand } from "../../marks/command.ts";
import { instancePathFor, isInstancePath, tmuxVariable } from "../../mux/instance.ts";
import { findServer, logPath, readLog } from "../../mux/server-process.ts";
import type { Client, Environment } from "../../os/client.ts";
import { readText } from "../../os/paths.ts";
import { findProcess } from "../../os/processes.ts";
import { type Finding, note, ok, problem } from "./finding.ts";

const START = "run claude-wez or claude-wez inbox; with the Lua module (claude-wez setup), WezTerm starts it";

function instanceOf(env: Environment): { path: string; socket: string } | undefined {
  const socket = env.WEZTERM_UNIX_SOCKET;
  const launched = tmuxVariable(env)?.path;
  const path = launched && isInstancePath(launched) ? launched : socket && instancePathFor(socket, env);
  return path && socket ? { path, socket } : undefined;
}

export function checkServer({ env }: Client): Finding[] {
  const instance = instanceOf(env);
  if (!instance) return [];
  const pid = findServer(instance);
  const { stage, faults } = readLog(instance);
  const seeLog = `see ${logPath(instance)}`;
  if (pid === undefined && stage === "starting") {
    const reason = faults[0] ?? "it printed nothing";
    return [
      problem(`it ended as it started, so no hooks, pipes or marks run: ${reason}`, `${seeLog}, or install again`),
    ];
  }
  const noted = faults.length > 0 ? [note(`its last fault: ${faults.at(-1)}`, seeLog)] : [];
  if (pid === undefined) {
    return [note("none is running, so nothing is being watched, marked or saved", START), ...noted];
  }
  if (findProcess(pid)?.active) return [ok(`running, as process ${pid}`), ...noted];
  return [note(`process ${pid} is stopped`, "none needed: the next tmux call continues it"), ...noted];
}

export async function checkAgents(client: Client): Promise<Finding[]> {
  const instance = instanceOf(client.env);
  const server = instance && findServer(instance);
  if (!server || !findProcess(server)?.active) return [];
  const slow: Finding[] = [];
  const report = (fault: string): void => void slow.push(note(fault, "edit that file"));
  const agents = await new AgentList(await connect(client, "wezterm"), lastGoodRegistry(client.env), report).now();
  const unreadable = agents.filter(({ hasUnreadableFiles }) => hasUnreadableFiles).map(({ title, label }) =>
    note(
      `the files of ${title} can't be read, so its screen decides, and a short turn may be missed`,
      `upgrade claude-wez, since this ${label} may be newer than it`,
    )
  );
  return [...slow, ...unreadable];
}

export function checkCommand({ env }: Client): Finding[] {
  const instance = instanceOf(env);
  const [program] = readConfig(env).config.marks.command;
  if (program === undefined) return [];
  const fault = findCommand(program, env)
    ? instance && readText(commandFaultPath(instance.path))
    : `${program} was not found`;
  if (!fault) return [ok(`${program} runs at each question, failure and finish`)];
  return [problem(`the command under [marks] fails: ${fault}`, `run it by hand, and correct it in ${configPath(env)}`)];
}
