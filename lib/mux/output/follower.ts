// Follows one pane's output, for a pipe or a control client. While the pane prints nothing, that costs one `stat` a look.
import { clock } from "../../os/wait.ts";
import type { WezTerm } from "../../wezterm/cli.ts";
import type { Measures } from "../../wezterm/protocol.ts";
import type { PaneAddress } from "../model/state.ts";
import { lastOutput } from "./activity.ts";
import { advance, firstWanted, type Position, positionAt } from "./position.ts";
import { readPane } from "./reading.ts";

/** How often a follower is to be asked for more. */
export const FOLLOW_INTERVAL = 200;
/** How often the cursor is checked, since a write through /dev/tty may leave no mark on the pane's own tty. */
const CURSOR_INTERVAL = 5000;
/** The same for a pane on another machine, where the cursor is all that there is to go by. */
const REMOTE_INTERVAL = 1000;
/** This many new rows in one reading mean that the next shouldn't wait. */
const FLOOD = 200;
/** How long a pane that has outrun its scrollback gets to pause, so that the lost rows can be counted exactly. */
const COUNT_TIMEOUT = 5000;

function cursorOf({ cursorRow, cursorColumn }: Measures): string {
  return `${cursorRow} ${cursorColumn}`;
}

/** The position after all that a pane has printed so far. */
export async function presentPosition(wezterm: WezTerm, pane: PaneAddress): Promise<Position> {
  while (true) {
    const reading = await readPane(wezterm, pane.wez, ({ top }) => top);
    if (!reading) continue;
    const { first, measures } = reading;
    const start = { ...positionAt(first.least, measures.width), isExact: first.least === first.most };
    return { ...advance(start, reading, true, true).position, doubt: undefined };
  }
}

export class OutputFollower {
  /** The pane prints so fast that it should be read again at once. */
  isFlooding = false;
  #output?: number;
  #cursor = "";
  #measured = 0;
  /** A reading with no output since the one before is still to come. */
  #isUnsettled = true;
  /** Since when readings have been deferred, by `clock`. */
  #deferred = Infinity;

  /** With no position, it starts from the pane's first row. */
  constructor(readonly wezterm: WezTerm, readonly pane: PaneAddress, public position: Position = positionAt(0, 0)) {}

  /** Whether `read` may have anything to give. It asks WezTerm nothing. */
  get isDue(): boolean {
    return this.#isUnsettled || this.#isCursorDue() || lastOutput(this.pane.tty) !== this.#output;
  }

  #isCursorDue(): boolean {
    return clock() - this.#measured >= (this.pane.tty ? CURSOR_INTERVAL : REMOTE_INTERVAL);
  }

  async #hasPrinted(): Promise<boolean> {
    const former = this.#output;
    this.#output = lastOutput(this.pane.tty);
    if (this.#output !== former) return true;
    if (!this.#isCursorDue()) return false;
    this.#measured = clock();
    return cursorOf(await this.wezterm.measure(this.pane.wez)) !== this.#cursor;
  }

  /** What the pane has printed since the last time. `isLast` takes an unfinished line without waiting for it to settle. */
  async read(isLast: boolean = false): Promise<string> {
    this.isFlooding = false;
    const hasPrinted = await this.#hasPrinted();
    if (!hasPrinted && !this.#isUnsettled && !isLast) return "";
    this.#isUnsettled = true;
    const reading = await readPane(this.wezterm, this.pane.wez, (measures) => firstWanted(this.position, measures));
    if (!reading) return "";
    // WezTerm may still be drawing what was written a while ago.
    const isSettled = !hasPrinted && reading.isStill && cursorOf(reading.measures) === this.#cursor;
    const mayEstimate = isLast || clock() - this.#deferred >= COUNT_TIMEOUT;
    const { text, position, isDeferred } = advance(this.position, reading, isLast || isSettled, mayEstimate);
    this.#deferred = isDeferred ? Math.min(this.#deferred, clock()) : Infinity;
    this.isFlooding = hasPrinted && reading.measures.top - this.position.top >= FLOOD;
    this.position = position;
    this.#cursor = cursorOf(reading.measures);
    this.#measured = clock();
    this.#isUnsettled = !isSettled;
    return text;
  }
}
