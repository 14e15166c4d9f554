// Keeps the agents' tabs marked. The relay's code, and its packages, are loaded only once a pane runs something that is
// not a shell.
import { allPlaces } from "../mux/model/state.ts";
import { stat } from "../os/paths.ts";
import { clock } from "../os/wait.ts";
import { ForegroundPrograms } from "./foreground.ts";
import type { Marker } from "./agents.ts";
import { recordPath } from "../marks/panes.ts";
import type { Look, Watcher } from "../tmux/watcher/watcher.ts";
import type { Duty } from "./server.ts";

/** How often new agents are looked for, while there is none. */
const INTERVAL = 2000;

export function marking(loadMarker: (watcher: Watcher) => Promise<Marker>): Duty {
  return async (watcher, signal) => {
    const foreground = new ForegroundPrograms();
    let marker: Marker | undefined;
    let searched = 0;

    const search = async ({ state }: Look): Promise<void> => {
      if (clock() - searched < 0.9 * INTERVAL || marker?.isOn() === false) return;
      searched = clock();
      const programs = await foreground.find(allPlaces(state).flatMap(({ pane }) => pane.tty ?? []));
      // A server that was killed may have left marks.
      const hasLeftovers = stat(recordPath(watcher.instance)) !== undefined;
      if (programs.length === 0 && !hasLeftovers) return;
      marker ??= await loadMarker(watcher);
      if (hasLeftovers || marker.mayFindAgent(programs)) await marker.start();
    };

    for await (const look of watcher.looks(signal, () => ({ interval: INTERVAL, needsListing: marker?.isActive }))) {
      await (marker?.isActive ? marker.update(look) : search(look)).catch(watcher.report);
    }
    await marker?.stop().catch(() => {});
  };
}
