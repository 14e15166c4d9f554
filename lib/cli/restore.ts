// `claude-wez restore`: brings back the agents of a WezTerm that has ended.
import { connect } from "../connection/connect.ts";
import { type Connection, Gone } from "../connection/connection.ts";
import { stateRoot } from "../mux/instance.ts";
import type { Client } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { out } from "../os/own-client.ts";
import { type Listed, WorkspaceFolder } from "../restore/folder.ts";
import { plan } from "../restore/plan.ts";
import { findPresent } from "../restore/present.ts";
import { reopen } from "../restore/reopen.ts";
import { lock } from "../store/lock.ts";
import { parseArguments, usageFailure } from "./arguments.ts";
import { readConfig } from "./config.ts";
import { offerPath } from "./launch.ts";
import { agentsFrom } from "./relay-list.ts";
import { dryRunText, listText, resultsText, timeOf } from "./restore-report.ts";
import { RESTORE } from "./usage/basics.ts";

const SEE_LIST = "claude-wez restore --list shows the saved workspaces";

function choose(all: Listed[], number: string | undefined): Listed | undefined {
  const ended = all.filter(({ isRunning }) => !isRunning);
  if (number === undefined) return ended[0];
  const chosen = /^\d+$/.test(number) ? ended[Number(number) - 1] : undefined;
  if (!chosen) throw new Failure(`there is no saved workspace ${number}; ${SEE_LIST}`);
  return chosen;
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

export async function restore(client: Client, args: string[]): Promise<number> {
  const { flags, words: [number] } = parseArguments(args, RESTORE, 1);
  const { env } = client;
  const folder = new WorkspaceFolder(stateRoot(env));
  if (flags.list) {
    if (number !== undefined) throw usageFailure("--list takes no number", RESTORE);
    const all = await folder.list();
    if (all.length === 0) return sayNothingIsSaved(client);
    out(listText(all));
    return 0;
  }

  const connection = await (flags["dry-run"] ? connectIfAble(client) : connect(client, "wezterm"));
  // A second `restore` waits here. The file also keeps the agents that this one launches from offering to restore.
  using _turn = connection && !flags["dry-run"] ? await lock(offerPath(connection.identity)) : undefined;
  const chosen = choose(await folder.list(), number);
  if (!chosen) return sayNothingIsSaved(client);
  const { run, contents, saved } = chosen;
  if (contents instanceof Failure) throw new Failure(`${contents.message}, so it is left as it is; ${SEE_LIST}`);

  const agents = agentsFrom(client, undefined);
  const present = await findPresent(env, agents, connection);
  const circumstances = { client, agents, present, run, isChosen: number !== undefined };
  const tabs = plan(contents, circumstances);
  const steps = tabs.flatMap((tab) => tab.steps);
  if (steps.every(({ outcome }) => ["shell", "quit", "teammate"].includes(outcome.is))) {
    return sayNothingIsSaved(client);
  }

  out(`The workspace of ${timeOf(saved)}:\n`);
  if (!connection || flags["dry-run"]) {
    out(dryRunText(client, tabs));
    return 0;
  }
  const results = await reopen(connection, folder, circumstances, tabs);
  out(resultsText(client, tabs, results));
  const isMissing = steps.some(({ outcome }) => outcome.is === "lost" && outcome.isFault);
  const hasFailed = [...results.values()].some((result) => result.pane === undefined || result.state === "ended");
  return isMissing || hasFailed ? 1 : 0;
}
