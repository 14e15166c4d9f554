// Gives each pane the input that is held for it, as fast as its program reads.
import { HeldInput, panesWithHeldInput } from "../mux/effects/held-input.ts";
import { sendHeldInput } from "../mux/effects/input.ts";
import { withPopups } from "../mux/model/popups.ts";
import { addressOf, type PaneAddress } from "../mux/model/state.ts";
import { hasUnreadInput } from "../os/tty.ts";
import { WezTerm } from "../wezterm/cli.ts";
import { Refused } from "../wezterm/errors.ts";
import type { Duty } from "./server.ts";

/** How often a program that is not reading is looked at. */
const INTERVAL = 100;

export const runTyping: Duty = async (watcher, signal) => {
  const { instance } = watcher;
  const wezterm = new WezTerm(instance.socket, watcher.client);
  const working = new Map<number, Promise<unknown>>();
  const send = (pane: PaneAddress): Promise<void> =>
    sendHeldInput(instance, wezterm, pane).catch((error) => {
      // WezTerm refuses input for a pane that the user has closed.
      if (error instanceof Refused) new HeldInput(instance, pane.id).discard();
      else watcher.report(error);
    });

  let waiting: number[] = [];
  for await (const { state } of watcher.looks(signal, () => waiting.length > 0 ? { interval: INTERVAL } : {})) {
    waiting = panesWithHeldInput(instance);
    if (waiting.length === 0) continue;
    const panes = state.sessions.flatMap(({ windows }) => windows.flatMap((window) => withPopups(window).panes));
    for (const pane of panes.filter(({ id }) => waiting.includes(id) && !working.has(id))) {
      const isUnread = pane.tty ? hasUnreadInput(pane.tty) : false;
      // A tty that can't be opened has closed.
      if (isUnread === undefined) new HeldInput(instance, pane.id).discard();
      if (isUnread === false) working.set(pane.id, send(addressOf(pane)).finally(() => working.delete(pane.id)));
    }
  }
  await Promise.all(working.values());
};
