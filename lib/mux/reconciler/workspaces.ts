// Which sessions the user can see. WezTerm's GUI shows only the windows of its current workspace, so a detached session is
// a window in a workspace of its own.
import { WezTerm } from "../../wezterm/cli.ts";
import type { WezClient, WezPane, WezPaneId, WezTabId } from "../../wezterm/listing.ts";
import { isGuiSocket, socketOfGui } from "../../wezterm/sockets.ts";
import type { Session } from "../model/state.ts";
import type { Listing } from "./listing.ts";
import { isParked } from "./tabs.ts";

export const DETACHED = "tmux:";
/** WezTerm's launcher shows far less than this. The name goes on a command line, which has a limit of its own. */
const LONGEST_NAME = 200;

function isDetached(row: WezPane): boolean {
  return row.workspace.startsWith(DETACHED);
}

export class Workspaces {
  #onScreen?: Promise<string[]>;

  constructor(readonly listing: Listing, readonly caller: WezPaneId | undefined) {}

  /** The workspaces that GUIs are showing. They are asked for once. */
  onScreen(): Promise<string[]> {
    return this.#onScreen ??= this.listing.guis().then((guis) => Promise.all(guis.map((gui) => this.#shownBy(gui))));
  }

  /** A mux server isn't told when its GUI switches workspaces. The GUI knows, and its focused pane is the next best sign. */
  async #shownBy(gui: WezClient): Promise<string> {
    const { socket, client } = this.listing.wezterm;
    if (isGuiSocket(socket)) return gui.workspace;
    const own = socketOfGui(client.env, socket, gui.pid);
    const clients = own ? await new WezTerm(own, client).clients().catch(() => []) : [];
    const itself = clients.find(({ pid }) => pid === gui.pid);
    return itself?.workspace ?? this.listing.row(gui.focused_pane_id!)?.workspace ?? gui.workspace;
  }

  /** Any pane of a session's WezTerm window. */
  rowOf(session: Session): WezPane | undefined {
    return this.listing.rows.find((row) => row.window_id === session.wez && !isParked(row));
  }

  /** Whether a GUI has the session in a desktop window. */
  async isOnScreen(session: Session): Promise<boolean> {
    const row = this.rowOf(session);
    return row !== undefined && (await this.onScreen()).includes(row.workspace);
  }

  /** The same, except that a mux server with no GUI counts every session that isn't detached. */
  async isAttached(session: Session): Promise<boolean> {
    if ((await this.onScreen()).length > 0) return await this.isOnScreen(session);
    const row = this.rowOf(session);
    return row !== undefined && !isDetached(row);
  }

  /** Whether a session's window is the only one in its workspace. */
  isAlone(session: Session): boolean {
    const workspace = this.rowOf(session)?.workspace;
    return this.listing.rows.every((row) => row.workspace !== workspace || row.window_id === session.wez);
  }

  /** The tab that has the keyboard in each GUI. */
  async focusedTabs(): Promise<WezTabId[]> {
    return (await this.listing.guis()).flatMap((gui) => this.listing.row(gui.focused_pane_id!)?.tab_id ?? []);
  }

  /** A pane that the user can see: the caller's if possible. */
  async paneInView(): Promise<WezPane | undefined> {
    const shown = await this.onScreen();
    const isInView = (row: WezPane): boolean =>
      shown.length > 0 ? shown.includes(row.workspace) : !isDetached(row) && !isParked(row);
    const focused = (await this.listing.guis()).map((gui) => gui.focused_pane_id!);
    const likeliest = [this.caller, ...focused].flatMap((id) => this.listing.row(id) ?? []);
    return [...likeliest, ...this.listing.rows].find(isInView);
  }

  /** The workspace in which a session's window belongs. */
  async homeOf(session: Session): Promise<string> {
    if (session.becoming === "detached") return await this.#ownWorkspace(session);
    // A window that is opened again, because all its tabs were replaced, stays as hidden as it was.
    const present = session.becoming ? undefined : session.workspace;
    return present ?? (await this.paneInView())?.workspace ?? "default";
  }

  /** A workspace that is named for the session, and is neither on screen nor shared with another window. */
  async #ownWorkspace(session: Session): Promise<string> {
    const others = this.listing.rows.filter((row) => row.window_id !== session.wez).map((row) => row.workspace);
    const taken = new Set([...others, ...await this.onScreen()]);
    const plain = DETACHED + session.name.slice(0, LONGEST_NAME).toWellFormed();
    let name = plain;
    for (let count = 2; taken.has(name); count++) name = `${plain} (${count})`;
    return name;
  }

  /** Whether a session is out of sight in a workspace that we made for it. */
  async isPutAway(session: Session): Promise<boolean> {
    const row = this.rowOf(session);
    return row !== undefined && isDetached(row) && !await this.isOnScreen(session);
  }
}
