// A GUI that draws nothing. It knows which windows are on the desktop and which pane has the keyboard, and it has a user
// who types. Unlike WezTerm's, it is never late: it names the focused pane at once, and sends back no stale size.

export class Gui {
  workspace = "default";
  /** The windows on the desktop, in the order in which they appeared. The last has the keyboard. */
  #desktop = [];
  /** Attached to a mux server, it has its own idea of each window's visible tab. */
  #visibleTabs = new Map();
  /** The keys that the user is yet to type, one at each change. */
  untyped = [];

  constructor(mux, { pid, isAttached }) {
    Object.assign(this, { mux, pid, isAttached });
    this.#draw();
  }

  #draw() {
    const windows = [...this.mux.windows];
    const isShown = (window) => window.workspace === this.workspace;
    // When its workspace empties, it jumps to another.
    if (windows.length > 0 && !windows.some(isShown)) this.workspace = windows[0].workspace;
    const shown = windows.filter(isShown);
    const staying = this.#desktop.filter((window) => shown.includes(window));
    this.#desktop = [...new Set([...staying, ...shown])];
    for (const window of shown) {
      const hasOwnTab = this.isAttached && window.tabs.includes(this.#visibleTabs.get(window));
      if (!hasOwnTab) this.showTab(window.active);
    }
  }

  showTab(tab) {
    this.#visibleTabs.set(tab.window, tab);
  }

  get focusedPane() {
    this.#draw();
    return this.#visibleTabs.get(this.#desktop.at(-1))?.activePane;
  }

  /** Its row in `list-clients`. A mux server isn't told which workspace its GUI shows. */
  rowIn(mux) {
    const focused_pane_id = this.focusedPane?.id ?? null;
    const workspace = this.isAttached && !mux.isMirror ? "" : this.workspace;
    return { hostname: "stand-in", pid: this.pid, workspace, focused_pane_id };
  }

  type(text) {
    for (const key of text) this.focusedPane?.press(key, 0);
  }

  /** A pane has opened, moved or closed. That is the worst moment for a key, so it is when the user types the next. */
  noticeChange() {
    this.#draw();
    this.type(this.untyped.splice(0, 1));
  }
}
