// What a keeper calls when its program ends: the pane closes as tmux would close it, or stays for remain-on-exit.
import { takeInputTurn } from "../../mux/effects/input.ts";
import { writeEpitaph } from "../../mux/effects/terminal.ts";
import { instanceAt } from "../../mux/instance.ts";
import { programOf, recordsOf } from "../../mux/keeper/records.ts";
import { killPane, rectangleOf } from "../../mux/model/panes.ts";
import { addressOf, now, placeOfPane } from "../../mux/model/state.ts";
import type { Transaction } from "../../mux/transaction.ts";
import type { Client } from "../../os/client.ts";
import { Failure } from "../../os/failure.ts";
import { basename, dirname } from "../../os/paths.ts";
import { Held } from "../../store/lock.ts";
import { Silent } from "../../wezterm/errors.ts";
import { expandFormat } from "../format/expand.ts";
import { trim, withoutStyles } from "../format/text.ts";
import { textAt } from "../options/lookup.ts";
import { Call } from "../queue/call.ts";

async function endPane(call: Call, tx: Transaction, id: number, status: number): Promise<void> {
  await tx.list();
  const place = placeOfPane(tx.state, id);
  if (!place) throw new Failure(`can't find pane: %${id}`);
  const { window, pane } = place;
  const remain = textAt(tx, place, "remain-on-exit");
  if (remain === "off" || (remain === "failed" && status === 0)) {
    killPane(tx.state, place);
    return tx.noticeUserChanges();
  }

  pane.dead = { time: now(), ...status < 0 ? { signal: -status } : { status } };
  tx.noticeUserChanges();
  const format = textAt(tx, place, "remain-on-exit-format");
  const text = await expandFormat({ call, tx, ...place }, format).catch(() => "");
  const epitaph = withoutStyles(trim(text, rectangleOf(window, pane).width));
  const address = addressOf(pane);
  if (text) tx.afterwards(() => writeEpitaph(address, epitaph).catch(() => {}));
}

/**
 * `base` is the start of the names of the pane's files. A negative status is a signal. If this fails, the keeper closes
 * the pane, so it waits for as long as WezTerm is merely slow.
 */
export async function paneExited(base: string, status: number, program: number, client: Client): Promise<void> {
  const instance = instanceAt(dirname(dirname(base)), client.env);
  const pane = { id: Number(basename(base)) };
  const call = new Call(instance, { wez: recordsOf(instance, pane).at(-1)?.wez }, client);
  while (true) {
    try {
      using _turn = await takeInputTurn(instance, pane);
      // A respawn may have got here first.
      if (programOf(instance, pane) === program) await call.transact((tx) => endPane(call, tx, pane.id, status));
      return;
    } catch (error) {
      if (!(error instanceof Silent || error instanceof Held)) throw error;
    }
  }
}
