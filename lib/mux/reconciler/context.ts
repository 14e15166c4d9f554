// All that the reconciler works with. Its owner hands it this, and it knows nothing else of that owner.
import type { WezTerm } from "../../wezterm/cli.ts";
import type { WezPaneId } from "../../wezterm/listing.ts";
import type { Instance } from "../instance.ts";
import type { State } from "../model/state.ts";
import type { Listing } from "./listing.ts";
import type { Openings } from "./openings.ts";
import type { Workspaces } from "./workspaces.ts";

/** The ids that things had in a state that was lost. */
export interface FormerIds {
  readonly isNew: boolean;
  formerId(sigil: "$" | "@" | "%", wez: number): number | undefined;
}

export interface ReconcilerContext {
  readonly instance: Instance;
  readonly wezterm: WezTerm;
  readonly listing: Listing;
  readonly workspaces: Workspaces;
  readonly state: State;
  readonly ids: FormerIds;
  readonly openings: Openings;
  /** The pane that the call comes from. */
  readonly caller?: WezPaneId;
  /** A window whose tab is to be brought forward. */
  readonly showing?: number;
  /** Our ids for the panes that are closing, which the model no longer has. */
  readonly closed: ReadonlyMap<WezPaneId, number>;
  /** Windows that resizing had no effect on. They are rebuilt by moves. */
  readonly unresizable: Set<number>;
  save(): void;
}
