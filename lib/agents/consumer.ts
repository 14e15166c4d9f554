// What the server gives to each consumer of its list of agents.
import type { Config } from "../config/config.ts";
import type { Look } from "../tmux/watcher/watcher.ts";
import type { WezClient, WezPane } from "../wezterm/listing.ts";
import type { Kind } from "./kind.ts";
import type { Update } from "./tracker.ts";

/** The agents at one look, and the WezTerm around them. */
export interface Scene extends Update {
  look: Look;
  /** WezTerm's listing, by ids such as "%3". */
  rows: Map<string, WezPane>;
  /** The GUIs that are attached, and the panes that have their keyboards. Both are empty while there is no agent. */
  guis: WezClient[];
  focused: WezPane[];
  config: Config;
  kinds: Kind[];
}

export interface Consumer {
  /** It is called about once a second while there are agents, and for a few seconds after the last. */
  update(scene: Scene): Promise<void>;
  /** Whether it is to be called even after that. */
  readonly hasWorkLeft?: boolean;
}
