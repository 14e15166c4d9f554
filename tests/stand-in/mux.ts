// The stand-in's windows, tabs and panes.
import { Pane } from "./pane.ts";
import { Tab } from "./tab.ts";

const own = Deno.env.toObject();
// WezTerm on macOS ignores XDG_RUNTIME_DIR.
const runtime = Deno.build.os !== "darwin" && own.XDG_RUNTIME_DIR || `${own.HOME}/.local/share`;
export const SOCKET = `${runtime}/wezterm/sock`;

const next = { pane: 0, tab: 0, window: 0 };
/** Each is `{ id, workspace, tabs, active }`, where `active` is one of its tabs. */
export const windows = new Set();

export function allTabs() {
  return [...windows].flatMap((window) => window.tabs);
}

export function findPane(id) {
  for (const tab of allTabs()) {
    const leaf = tab.leaves().find(({ pane }) => pane.id === Number(id));
    if (leaf) return { tab, pane: leaf.pane };
  }
  throw new Error(`no such pane ${id}`);
}

export function findTab(id) {
  const found = allTabs().find((tab) => tab.id === Number(id));
  if (!found) throw new Error(`no such tab ${id}`);
  return found;
}

export function findWindow(id) {
  const found = [...windows].find((window) => window.id === Number(id));
  if (!found) throw new Error(`window_id ${id} not found on this server`);
  return found;
}

export function newWindow(workspace = "default") {
  return { id: next.window++, workspace, tabs: [] };
}

export function addTab(window, pane, size) {
  const tab = new Tab(next.tab++, window, pane, size);
  window.tabs.push(tab);
  window.active ??= tab;
  windows.add(window);
  return tab;
}

/** Takes a pane out of its tab. An emptied tab closes, and so does an emptied window. */
export function detach(pane) {
  const tab = allTabs().find((each) => each.indexOf(pane) >= 0);
  if (!tab || tab.remove(pane)) return;
  const { window } = tab;
  const index = window.tabs.indexOf(tab);
  window.tabs.splice(index, 1);
  if (window.active === tab) window.active = window.tabs[index] ?? window.tabs.at(-1);
  if (window.tabs.length === 0) windows.delete(window);
}

/** A zoomed pane stays zoomed, and keeps the keyboard until it is unzoomed. */
export function focus(id) {
  const { tab, pane } = findPane(id);
  tab.window.active = tab;
  tab.active = tab.indexOf(pane);
}

/** Given a program, a pane gets the caller's environment. */
export function openPane(argv, { cwd = own.HOME, env }, size) {
  const id = next.pane++;
  const fixed = { SHELL: own.SHELL, TERM_PROGRAM: "WezTerm", WEZTERM_PANE: `${id}`, WEZTERM_UNIX_SOCKET: SOCKET };
  const variables = { ...own, ...argv.length > 0 && env, ...fixed };
  return new Pane(id, argv.length > 0 ? argv : ["/bin/bash"], { env: variables, cwd, size, exited: detach });
}
