// What a keeper calls when its program ends: the pane closes as tmux would close it, or stays for remain-on-exit.
import { takeInputTurn } from "../../mux/effects/input.ts";
import { writeEpitaph } from "../../mux/effects/terminal.ts";
import { deathFrom } from "../../mux/keeper/ending.ts";
import { programOf, recordsOf } from "../../mux/keeper/records.ts";
import { killPane, rectangleOf } from "../../mux/model/panes.ts";
import { closePopup } from "../../mux/model/popups.ts";
import { addressOf, type PaneAddress, type Place, placeOfPane } from "../../mux/model/state.ts";
import { FOLLOW_INTERVAL } from "../../mux/output/follower.ts";
import { awaitClosing, openPipeOf } from "../../mux/output/pipes.ts";
import type { Transaction } from "../../mux/transaction.ts";
import { Failure } from "../../os/failure.ts";
import { basename } from "../../os/paths.ts";
import { poll, sleep } from "../../os/wait.ts";
import { Held } from "../../store/lock.ts";
import { Silent, unlessRefused } from "../../wezterm/errors.ts";
import { expandFormat } from "../format/expand.ts";
import { trim, withoutStyles } from "../format/text.ts";
import { textAt } from "../options/lookup.ts";
import { Call } from "../queue/call.ts";

/** WezTerm draws what a program wrote a moment later. A control client then needs two looks to pass all of it on. */
const DRAW_DELAY = 50;
const DRAW_TIMEOUT = 3000;
const CONTROL_DELAY = 3 * FOLLOW_INTERVAL;

function staysOpen(tx: Transaction, place: Place, status: number): boolean {
  const remain = textAt(tx, place, "remain-on-exit");
  return remain === "on" || (remain === "failed" && status !== 0);
}

/** After a burst, WezTerm has drawn the last of it only once the cursor has come to rest. */
async function untilDrawn({ wezterm }: Call, { wez }: PaneAddress): Promise<void> {
  const look = async (): Promise<string> => JSON.stringify(await wezterm.measure(wez).catch(unlessRefused));
  await poll(async () => await look() === await sleep(DRAW_DELAY).then(look), { timeout: DRAW_TIMEOUT, interval: 1 });
}

/** A pane's text goes when it closes, so its pipe and any control clients get the last of it first. */
async function passOnLastOutput(call: Call, id: number, status: number): Promise<void> {
  const followers = await call.transact((tx) => {
    const place = placeOfPane(tx.state, id);
    if (!place || staysOpen(tx, place, status)) return undefined;
    const hasControl = tx.state.controls?.some(({ session }) => session === place.session.id);
    return { pane: addressOf(place.pane), pipe: openPipeOf(tx.state, place.pane)?.id, hasControl };
  });
  if (!followers || (followers.pipe === undefined && !followers.hasControl)) return;
  await untilDrawn(call, followers.pane);
  if (followers.hasControl) await sleep(CONTROL_DELAY);
  if (followers.pipe === undefined) return;
  await call.transact(({ state }) => {
    const pipe = openPipeOf(state, { id });
    if (pipe) pipe.isClosing = true;
  });
  await awaitClosing(call.instance, followers.pipe);
}

async function endPane(call: Call, tx: Transaction, id: number, status: number): Promise<void> {
  await tx.list();
  if (closePopup(tx.state, id)) return;
  const place = placeOfPane(tx.state, id);
  if (!place) throw new Failure(`can't find pane: %${id}`);
  const { window, pane } = place;
  if (!staysOpen(tx, place, status)) return tx.change("user", () => killPane(tx.state, place));

  tx.change("user", () => pane.dead = deathFrom(status));
  const format = textAt(tx, place, "remain-on-exit-format");
  const text = await expandFormat({ call, tx, ...place }, format).catch(() => "");
  const epitaph = withoutStyles(trim(text, rectangleOf(window, pane).width));
  const address = addressOf(pane);
  if (text) tx.afterwards(() => writeEpitaph(address, epitaph).catch(() => {}));
}

/**
 * The arguments are the start of the names of the pane's files, the status, and the program's pid. If this fails, the
 * keeper closes the pane, so it waits for as long as WezTerm is merely slow.
 */
export async function paneExited({ instance, client }: Call, [base, ...numbers]: string[]): Promise<void> {
  const [status, program] = numbers.map(Number);
  const pane = { id: Number(basename(base)) };
  const call = new Call(instance, { wez: recordsOf(instance, pane).at(-1)?.wez }, client);
  while (true) {
    try {
      using _turn = await takeInputTurn(instance, pane);
      // A respawn may have got here first.
      if (programOf(instance, pane) !== program) return;
      await passOnLastOutput(call, pane.id, status);
      return await call.transact((tx) => endPane(call, tx, pane.id, status));
    } catch (error) {
      if (!(error instanceof Silent || error instanceof Held)) throw error;
    }
  }
}
