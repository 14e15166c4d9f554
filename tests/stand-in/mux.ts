// The stand-in's windows, tabs and panes. It starts no process itself, so the unit tests can use it as a model.
import { Tab } from "./tab.ts";

export class Mux {
  #next = { pane: 0, tab: 0, window: 0 };
  /** Each is `{ id, workspace, tabs, active }`, where `active` is one of its tabs. */
  windows = new Set();
  /** The GUI that shows these windows, if one does. */
  gui;
  /** Whether this is an attached GUI's view of a server's panes, which has no ttys. */
  isMirror = false;

  /** `createPane` is called as Pane's constructor is. `initial` has the `cols` and `rows` of a new window. */
  constructor(createPane, initial) {
    this.createPane = createPane;
    this.initial = initial;
  }

  /** What an attached GUI lists on its own socket. WezTerm's gives the panes other ids too. */
  mirror() {
    return Object.assign(new Mux(), { windows: this.windows, gui: this.gui, isMirror: true });
  }

  get tabs() {
    return [...this.windows].flatMap((window) => window.tabs);
  }

  get panes() {
    return this.tabs.flatMap((tab) => tab.leaves().map(({ pane }) => pane));
  }

  findPane(id) {
    for (const tab of this.tabs) {
      const leaf = tab.leaves().find(({ pane }) => pane.id === Number(id));
      if (leaf) return { tab, pane: leaf.pane };
    }
    throw new Error(`no such pane ${id}`);
  }

  findTab(id) {
    const found = this.tabs.find((tab) => tab.id === Number(id));
    if (!found) throw new Error(`no such tab ${id}`);
    return found;
  }

  findWindow(id) {
    const found = [...this.windows].find((window) => window.id === Number(id));
    if (!found) throw new Error(`window_id ${id} not found on this server`);
    return found;
  }

  newWindow(workspace = "default") {
    return { id: this.#next.window++, workspace, tabs: [] };
  }

  addTab(window, pane, size) {
    const tab = new Tab(this.#next.tab++, window, pane, size);
    window.tabs.push(tab);
    window.active ??= tab;
    this.windows.add(window);
    return tab;
  }

  /** Takes a pane out of its tab. An emptied tab closes, and so does an emptied window. */
  detach(pane) {
    const tab = this.tabs.find((each) => each.indexOf(pane) >= 0);
    if (!tab || tab.remove(pane)) return;
    const { window } = tab;
    const index = window.tabs.indexOf(tab);
    window.tabs.splice(index, 1);
    if (window.active === tab) window.active = window.tabs[index] ?? window.tabs.at(-1);
    if (window.tabs.length === 0) this.windows.delete(window);
  }

  /** A zoomed pane stays zoomed, and keeps the keyboard until it is unzoomed. */
  focus(id) {
    const { tab, pane } = this.findPane(id);
    tab.window.active = tab;
    tab.active = tab.indexOf(pane);
    this.gui?.showTab(tab);
  }

  openPane(argv, { cwd, env }, size) {
    return this.createPane(this.#next.pane++, argv, { cwd, env, size, exited: (pane) => this.detach(pane) });
  }
}
