// Opens a whole tab that is to count as the user's own: its programs are not under this tmux, and sweeping kills spare it.
import { type Cell, copyOf, isSound, mapPanes, type Size } from "../../layout/cell.ts";
import { scale } from "../../layout/resize.ts";
import type { Job } from "../../mux/keeper/jobs.ts";
import { createPane, setZoom } from "../../mux/model/panes.ts";
import { attachWindow, createSession, createWindow, freeIndex, nameWindow } from "../../mux/model/sessions.ts";
import { placeOfPane, type Session, type State } from "../../mux/model/state.ts";
import { DETACHED } from "../../mux/reconciler/workspaces.ts";
import type { Call } from "../queue/call.ts";
import { withoutOurVariables } from "../shim/routing.ts";
import { NOT_INHERITED } from "./spawn.ts";

export interface UsersTab {
  /** The WezTerm workspace that it belongs in. */
  workspace: string;
  /** The number of a pane whose window it joins, if that is open and in that workspace. Otherwise it gets a new window. */
  beside?: number;
  /** A new window's name as a tmux session. */
  sessionName?: string;
  title: string;
  /** The layout's panes, and `active`, are indexes into `jobs`. */
  layout: Cell;
  active: number;
  isZoomed: boolean;
  jobs: Job[];
}

function newSession(state: State, { workspace, sessionName, layout: { width, height } }: UsersTab): Session {
  let name = sessionName ?? `wezterm-${state.next.session}`;
  while (state.sessions.some((session) => session.name === name)) name += `-${state.next.session}`;
  const ours = workspace.startsWith(DETACHED);
  return Object.assign(createSession(state, name), { workspace, ours, size: { width, height } });
}

/** A layout at the size of the window that it joins. One whose panes don't fit there is left for the reconciler. */
function inProportion(layout: Cell, { width, height }: Size): Cell {
  const scaled = copyOf(layout);
  scale(scaled, { width, height });
  return isSound(scaled) ? scaled : layout;
}

/** Takes a `UsersTab` as JSON, and prints the number of each job's pane. */
export function openUsersTab(call: Call, [json]: string[]): Promise<void> {
  const tab: UsersTab = JSON.parse(json);
  const plain = { ...NOT_INHERITED, ...withoutOurVariables({ PATH: call.client.env.PATH }) };
  const outsideTmux = { ...plain, TMUX: undefined, TMUX_PANE: undefined };
  return call.transact(async (tx) => {
    await tx.list();
    const { state } = tx;
    const neighbour = placeOfPane(state, tab.beside)?.session;
    const session = neighbour?.workspace === tab.workspace ? neighbour : newSession(state, tab);
    const panes = tab.jobs.map((job) => {
      const pane = Object.assign(createPane(state, true), { isHandedOver: true, cwd: job.cwd });
      tx.start(pane, { ...job, variables: { ...outsideTmux, ...job.variables } });
      return pane;
    });
    const layout = inProportion(tab.layout, session.windows[0]?.layout ?? tab.layout);
    const window = createWindow(state, panes[tab.active], layout);
    window.panes = [...panes];
    window.layout = mapPanes(layout, (index) => panes[index].id);
    setZoom(window, tab.isZoomed);
    if (tab.title !== "") nameWindow(window, tab.title);
    attachWindow(session, window, freeIndex(state, session));
    await tx.apply();
    call.print(panes.map(({ id }) => id).join(" "));
  });
}
