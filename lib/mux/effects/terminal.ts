// What WezTerm has no command for is asked of it by escape sequences, written to a pane's tty.
import { Failure } from "../../os/failure.ts";
import { resumeOutput, writeToTty } from "../../os/tty.ts";
import type { PaneAddress } from "../model/state.ts";

/** Leaves the alternate screen, ends every mode that a program may have set, and clears. The scrollback stays. */
export const RESET =
  "\x1b[?1049l\x1b[!p\x1b[?1000;1002;1003;1004;1006;2004l\x1b[=0u\x1b[>4m\x1b[0m\x1b[?25h\x1b[H\x1b[2J";

export async function writeToPane(pane: PaneAddress, data: string | Uint8Array, timeout?: number): Promise<void> {
  if (!pane.tty) throw new Failure(`pane %${pane.id} is on another machine, where its terminal can't be reached`);
  await writeToTty(pane.tty, data, timeout);
}

export function titleSequence(text: string): string {
  return `\x1b]2;${text}\x1b\\`;
}

export async function setClipboard(pane: PaneAddress, bytes: Uint8Array): Promise<void> {
  await writeToPane(pane, `\x1b]52;c;${bytes.toBase64()}\x1b\\`);
}

export async function clearScrollback(pane: PaneAddress): Promise<void> {
  await writeToPane(pane, "\x1b[3J");
}

/** Scrolls, writes on the last row and hides the cursor, as tmux does in a dead pane. */
export async function writeEpitaph(pane: PaneAddress, text: string): Promise<void> {
  if (pane.tty) resumeOutput(pane.tty);
  await writeToPane(pane, `\x1b[r\x1b[0m\x1b[9999;1H\n${text.replace(/\p{Cc}/gu, "")}\x1b[?25l`);
}
