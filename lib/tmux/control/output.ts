// `%output`, for the panes of a control client's session. It is read only as fast as the client takes it.
import type { PaneAddress } from "../../mux/model/state.ts";
import { OutputFollower, presentPosition } from "../../mux/output/follower.ts";
import type { WezTerm } from "../../wezterm/cli.ts";
import { unlessRefused } from "../../wezterm/errors.ts";

function escaped(text: string): string {
  return text.replace(/[\0-\x1f\\]/g, (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`);
}

export class PaneOutput {
  /** By WezTerm's ids, since a respawn can give one of our panes another. */
  #followers = new Map<number, OutputFollower>();
  /** Every pane of any session that was there the last time. */
  #known?: Set<number>;

  constructor(readonly wezterm: WezTerm) {}

  get isFlooding(): boolean {
    return [...this.#followers.values()].some((follower) => follower.isFlooding);
  }

  /** A pane that has just opened is followed from its first row, and any other from now. */
  async follow(wanted: PaneAddress[], all: PaneAddress[]): Promise<void> {
    const followers = new Map<number, OutputFollower>();
    for (const pane of wanted) {
      const isNew = this.#known?.has(pane.wez) === false;
      const follower = this.#followers.get(pane.wez) ??
        new OutputFollower(
          this.wezterm,
          pane,
          isNew ? undefined : await presentPosition(this.wezterm, pane).catch(unlessRefused),
        );
      followers.set(pane.wez, follower);
    }
    this.#followers = followers;
    this.#known = new Set(all.map((pane) => pane.wez));
  }

  /** `isExtended` is for a client with the flag `pause-after`. */
  async *lines(isExtended: boolean): AsyncGenerator<{ pane: number; line: string }> {
    for (const follower of this.#followers.values()) {
      const text = await follower.read().catch(unlessRefused);
      if (!text) continue;
      const pane = follower.pane.id;
      yield { pane, line: `${isExtended ? `%extended-output %${pane} 0 :` : `%output %${pane}`} ${escaped(text)}` };
    }
  }
}
