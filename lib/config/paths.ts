// Where the user's settings are. The server follows these files without loading what it takes to read them.
import type { Environment } from "../os/client.ts";
import { stampOf, stat } from "../os/paths.ts";
import { home, xdgFolder } from "../os/users.ts";

function configFolder(env: Environment): string {
  return xdgFolder(env, "XDG_CONFIG_HOME", ".config");
}

export function configPath(env: Environment): string {
  return `${configFolder(env)}/claude-wez/config.toml`;
}

/** The user's agents.toml, if they have one. */
export function registryPath(env: Environment): string | undefined {
  const skill = "skills/tmux-pane-relay/agents.toml";
  return [
    `${configFolder(env)}/claude-wez/agents.toml`,
    `${home(env)}/.claude/${skill}`,
    `${configFolder(env)}/claude/${skill}`,
    `${home(env)}/.config/claude/${skill}`,
  ].find(stat);
}

/** Changes whenever either file does. It is empty while there is neither. */
export function settingsStamp(env: Environment): string {
  return [configPath(env), registryPath(env) ?? ""].map(stampOf).join("");
}

/** Whether a path is that of the settings or the shell prefix that the launcher gives Claude Code. */
export function isLaunchersFile(path: string): boolean {
  return /(^|\/)claude-wez-(settings|prefix)-[0-9a-f]+(\.json)?$/.test(path);
}
