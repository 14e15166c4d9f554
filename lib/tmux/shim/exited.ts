// What a keeper calls when its program ends: the pane closes as tmux would close it, or stays for remain-on-exit.
import { instanceAt } from "../../mux/instance.ts";
import { hasJob, programOf } from "../../mux/keeper.ts";
import { killPane, rectangleOf } from "../../mux/panes.ts";
import { now, placeOfPane } from "../../mux/state.ts";
import { writeEpitaph } from "../../mux/terminal.ts";
import type { Client } from "../../os/client.ts";
import { Failure } from "../../os/failure.ts";
import { basename, dirname } from "../../os/paths.ts";
import { expandFormat } from "../format/expand.ts";
import { trim, withoutStyles } from "../format/text.ts";
import { textAt } from "../options/lookup.ts";
import { Call } from "../queue/call.ts";

/** `base` is the start of the names of the pane's files. A negative status is a signal. */
export async function paneExited(base: string, status: number, program: number, client: Client): Promise<void> {
  const instance = instanceAt(dirname(dirname(base)));
  const call = new Call(instance, {}, client);
  try {
    const mux = await call.open();
    await mux.refresh();
    const place = placeOfPane(mux.state, Number(basename(base)));
    if (!place) throw new Failure(`can't find pane: %${basename(base)}`);
    const { window, pane } = place;
    mux.caller.wez = pane.wez;
    // A respawn got here first.
    if (hasJob(instance, pane) || programOf(instance, pane) !== program) return;

    const remain = textAt(mux.state, place, "remain-on-exit");
    if (remain === "off" || (remain === "failed" && status === 0)) killPane(mux.state, place);
    else {
      pane.dead = { time: now(), ...status < 0 ? { signal: -status } : { status } };
      const text = await expandFormat({ call, mux, ...place }, textAt(mux.state, place, "remain-on-exit-format"));
      if (text) await writeEpitaph(pane, withoutStyles(trim(text, rectangleOf(window, pane).width)));
    }
    await mux.apply();
  } finally {
    call.release();
  }
}
