// `claude-wez restore`: brings back the agents of a WezTerm that has ended, or one agent by its title.
import { AgentList } from "../agents/list.ts";
import { harmlessLine } from "../agents/text.ts";
import { readConfig } from "../config/config.ts";
import { connect } from "../connection/connect.ts";
import { type Connection, Gone } from "../connection/connection.ts";
import { offerPath } from "../launcher/launch.ts";
import { stateRoot } from "../mux/instance.ts";
import type { Client } from "../os/client.ts";
import { attempt, Failure } from "../os/failure.ts";
import { out } from "../os/own-client.ts";
import { isAlive } from "../os/processes.ts";
import { type Listed, WorkspaceFolder } from "../restore/folder.ts";
import { plan, type Restoring, startsAgent, type Step } from "../restore/plan.ts";
import { findPresent } from "../restore/present.ts";
import { hasFailed, type NoteRestored, reopen } from "../restore/reopen.ts";
import { panesIn, type SavedPane } from "../restore/workspace.ts";
import { privateFolder } from "../store/files.ts";
import { lock } from "../store/lock.ts";
import { parseArguments, usageFailure } from "./arguments.ts";
import { registryFrom } from "./relay-list.ts";
import { dryRunText, listText, resultsText, timeOf } from "./restore-report.ts";
import { RESTORE } from "./usage/basics.ts";

const SEE_LIST = "claude-wez restore --list shows what is saved";

interface Choice {
  listed: Listed;
  chosen?: Restoring["chosen"];
}

/** A title may have been told apart from another's, as in "shop:codex". */
function isTitled({ agent }: SavedPane, title: string): boolean {
  if (!agent || agent.teammate) return false;
  return [agent.title, agent.title.replace(/:[^:]*$/, "")].some((each) => each.toLowerCase() === title.toLowerCase());
}

/** Of the agents with a title, the last to have ended. */
async function chooseAgent(folder: WorkspaceFolder, title: string): Promise<Choice> {
  const all = [...await folder.runs(), ...await folder.endedAgents()].sort((a, b) => b.ended - a.ended);
  const titled = all.flatMap((listed) => {
    const panes = listed.contents instanceof Failure ? [] : panesIn(listed.contents);
    return panes.filter((pane) => isTitled(pane, title)).map((chosen) => ({ listed, chosen }));
  });
  // An agent stays in its WezTerm's workspace for some seconds after it has ended.
  const ended = titled.find(({ listed, chosen: { agent } }) => !listed.isRunning || !isAlive(agent!.pid ?? 0));
  if (ended) return ended;
  const name = harmlessLine(title);
  throw new Failure(titled.length > 0 ? `${name} is still running` : `no saved agent is called ${name}; ${SEE_LIST}`);
}

async function choose(folder: WorkspaceFolder, operand: string | undefined): Promise<Choice | undefined> {
  if (operand !== undefined && !/^\d+$/.test(operand)) return await chooseAgent(folder, operand);
  const ended = (await folder.runs()).filter(({ isRunning }) => !isRunning);
  if (operand === undefined) return ended[0] && { listed: ended[0] };
  const listed = ended[Number(operand) - 1];
  if (!listed) throw new Failure(`there is no saved workspace ${operand}; ${SEE_LIST}`);
  return { listed, chosen: "all" };
}

function sayNothingIsSaved({ env }: Client): number {
  const why = readConfig(env).config.restore.enabled ? "" : " Saving is turned off in config.toml.";
  out(`There is nothing to restore.${why}\n`);
  return 0;
}

/** A dry run can do without a WezTerm. */
function connectIfAble(client: Client): Promise<Connection | undefined> {
  return connect(client, "wezterm").catch((error) => {
    if (error instanceof Gone) return undefined;
    throw error;
  });
}

/** The file of a WezTerm that is running is its server's alone to write. */
function noting(folder: WorkspaceFolder, { name, isRunning }: Listed, steps: Step[]): NoteRestored {
  return (step, restored) => {
    if (isRunning) return;
    folder.edit(name, (workspace) => {
      const pane = panesIn(workspace)[steps.indexOf(step)];
      pane.restored = restored;
      delete pane.agent?.isQuit;
    });
  };
}

export async function restore(client: Client, args: string[]): Promise<number> {
  const { flags, words: [operand] } = parseArguments(args, RESTORE, 1);
  const { env } = client;
  const folder = new WorkspaceFolder(stateRoot(env));
  if (flags.list) {
    if (operand !== undefined) throw usageFailure("--list takes no number or title", RESTORE);
    const text = listText(await folder.runs(), await folder.endedAgents());
    if (text === "") return sayNothingIsSaved(client);
    out(text);
    return 0;
  }

  const connection = await (flags["dry-run"] ? connectIfAble(client) : connect(client, "wezterm"));
  // A second `restore` waits here, in whichever WezTerm it is run.
  using _turn = flags["dry-run"] ? undefined : await lock(`${privateFolder(folder.root)}/restoring`);
  const choice = await choose(folder, operand);
  if (!choice) return sayNothingIsSaved(client);
  const { listed, chosen } = choice;
  const { name, contents, ended } = listed;
  if (contents instanceof Failure) throw new Failure(`${contents.message}, so it is left as it is; ${SEE_LIST}`);

  const registry = registryFrom(client);
  const { kinds } = registry;
  const list = connection && new AgentList(connection, registry);
  const restoring = { client, kinds, present: await findPresent(env, kinds, folder, list), name, chosen };
  const tabs = plan(contents, restoring);
  const steps = tabs.flatMap((tab) => tab.steps);
  if (steps.every(({ outcome }) => ["shell", "unwanted", "teammate"].includes(outcome.is))) {
    return sayNothingIsSaved(client);
  }

  if (typeof chosen !== "object") out(`The workspace of ${timeOf(ended)}:\n`);
  if (!list || flags["dry-run"]) {
    out(dryRunText(client, tabs));
    return 0;
  }
  // The agents that this starts are not to offer it again.
  attempt(() => Deno.writeTextFileSync(offerPath(list.connection.identity), ""));
  const results = await reopen(list, restoring, tabs, noting(folder, listed, steps));
  out(resultsText(client, tabs, results));
  const isMissing = ({ outcome, opens }: Step): boolean =>
    outcome.is === "lost" ? outcome.isFault : startsAgent(outcome) && !opens;
  return steps.some(isMissing) || [...results.values()].some(hasFailed) ? 1 : 0;
}
