// The launcher's part of config.toml. Loading the file's parser and schema takes longer than the rest of a launch, so what
// they made of a faultless file is kept until the file, or this program, changes.
import type { Config } from "../config/config.ts";
import { configPath } from "../config/paths.ts";
import { stateRoot } from "../mux/instance.ts";
import type { Client } from "../os/client.ts";
import { attempt } from "../os/failure.ts";
import { readText, stampOf } from "../os/paths.ts";
import { ownCommand } from "../os/self.ts";
import { writeAtomically } from "../store/files.ts";

type LaunchSettings = Pick<Config, "team" | "lead" | "restore">;

/** Warns of each fault in the file. */
export async function launchSettings({ env, streams }: Client): Promise<LaunchSettings> {
  const path = `${stateRoot(env)}/launch-settings`;
  const stamp = [stampOf(configPath(env)), stampOf(ownCommand()[0]), env.CLAUDE_WEZ_TEAM_LAYOUT].join();
  const kept = attempt(() => JSON.parse(readText(path) ?? "null"));
  if (kept?.stamp === stamp) return kept.settings;

  const { readConfig } = await import("../config/config.ts");
  const { config: { team, lead, restore }, faults } = readConfig(env);
  const settings = { team, lead, restore };
  for (const fault of faults) streams.err(`claude-wez: ${fault}\n`);
  if (faults.length === 0) attempt(() => writeAtomically(path, JSON.stringify({ stamp, settings })));
  return settings;
}
