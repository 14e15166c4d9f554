// Brings the model into line with WezTerm, which is the truth about what exists.
import { panesOf } from "../../layout/cell.ts";
import { madeSound } from "../../layout/nearest.ts";
import type { WezPane } from "../../wezterm/listing.ts";
import { splitMark } from "../../wezterm/tab-mark.ts";
import { deathOf } from "../keeper/ending.ts";
import { forgetPane, hasKeeper } from "../keeper/records.ts";
import { createPane, detachPane, selectPane } from "../model/panes.ts";
import {
  attachWindow,
  createSession,
  createWindow,
  detachWindow,
  freeIndex,
  nameWindow,
  windowAt,
} from "../model/sessions.ts";
import { allPlaces, type Pane, placeOfWindow, type Session, type Window } from "../model/state.ts";
import type { ReconcilerContext } from "./context.ts";
import { isParked, layoutOf, shows, sizeOf } from "./tabs.ts";

export function sync(context: ReconcilerContext): void {
  const { state } = context;
  state.closing = state.closing.filter((id) => context.listing.rows.some((row) => row.pane_id === id));
  const rows = context.listing.rows.filter((row) => !isParked(row) && !state.closing.includes(row.pane_id));
  const home = rows.find((row) => row.pane_id === context.caller)?.window_id;
  // The caller's own window is adopted first, so that it gets the first ids and the plain name.
  rows.sort((a, b) => Number(b.window_id === home) - Number(a.window_id === home) || a.window_id - b.window_id);
  const tabs = Map.groupBy(rows, (row) => row.tab_id);

  const before = allPlaces(state);
  const known = new Map(before.map(({ pane }) => [pane.wez, pane]));
  const paneOf = (row: WezPane): Pane => {
    if (!known.has(row.pane_id)) known.set(row.pane_id, adoptPane(context, row));
    return known.get(row.pane_id)!;
  };
  // Tabs are added before any are removed, so that a session outlives the loss of all the tabs that we knew.
  const windows = [...tabs.values()].map((tab) => ({ tab, window: windowOf(context, tab[0], paneOf) }));
  for (const { tab, window } of windows) {
    window.panes.push(...tab.map(paneOf).filter((pane) => !window.panes.includes(pane)));
  }
  for (const { window, pane } of before) {
    if (tabs.get(window.tab!)?.some((row) => row.pane_id === pane.wez)) continue;
    detachPane(state, { session: state.sessions.find((each) => each.windows.includes(window))!, window, pane });
    if (!rows.some((row) => row.pane_id === pane.wez)) forgetPane(context.instance, pane);
  }
  for (const { tab, window } of windows) readTab(context, tab, window, paneOf);
}

export function adoptPane(context: ReconcilerContext, row: WezPane): Pane {
  const pane = createPane(context.state, false, context.ids.formerId("%", row.pane_id));
  pane.wez = row.pane_id;
  pane.ours = context.ids.isNew && hasKeeper(context.instance, pane);
  if (pane.ours) pane.dead = deathOf(context.instance, pane);
  return pane;
}

function sessionOf(context: ReconcilerContext, row: WezPane): Session {
  const { sessions, next } = context.state;
  const found = sessions.find((session) => session.wez === row.window_id);
  if (found) return found;
  let name = sessions.length === 0 ? "wezterm" : `wezterm-${row.window_id}`;
  while (sessions.some((session) => session.name === name)) name += `-${next.session}`;
  const session = createSession(context.state, name, context.ids.formerId("$", row.window_id));
  session.wez = row.window_id;
  return session;
}

function windowOf(context: ReconcilerContext, row: WezPane, paneOf: (row: WezPane) => Pane): Window {
  const { state } = context;
  const session = sessionOf(context, row);
  session.workspace = row.workspace;
  const isTab = (window: Window): boolean => window.tab === row.tab_id;
  const owner = state.sessions.find((each) => each.windows.some(isTab));
  const window = owner?.windows.find(isTab) ??
    createWindow(state, paneOf(row), sizeOf(row), context.ids.formerId("@", row.tab_id));
  if (owner === session) return window;
  if (owner) detachWindow(state, owner, window);
  window.tab = row.tab_id;
  attachWindow(session, window, windowAt(session, row.tab_id) ? freeIndex(state, session) : row.tab_id);
  return window;
}

function readTab({ state }: ReconcilerContext, tab: WezPane[], window: Window, paneOf: (row: WezPane) => Pane): void {
  // Many trees have the same rectangles, and tmux treats them differently, so ours is kept while it fits.
  if (!shows(tab, window)) {
    const placed = panesOf(window.layout);
    if (window.panes.some((pane) => !placed.includes(pane.id))) window.panes = tab.map(paneOf);
    window.layout = madeSound(layoutOf(tab, (row) => paneOf(row).id));
  }
  for (const row of tab) paneOf(row).tty = row.tty_name ?? undefined;
  const active = tab.find((row) => row.is_zoomed) ?? tab.find((row) => row.is_active);
  if (active && paneOf(active).id !== window.active) {
    selectPane(state, window, paneOf(active));
    // The user is in this window, wherever its scripts had gone.
    delete placeOfWindow(state, window.follows)?.window.selectedBy;
  }
  window.zoomed = tab.length > 1 && active?.is_zoomed === true;
  const { title } = splitMark(tab[0].tab_title);
  if (title === window.tabTitle) return;
  window.tabTitle = title;
  if (title) nameWindow(window, title);
  else delete window.options["automatic-rename"];
}
