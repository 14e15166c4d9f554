// What `-t` and `-s` name. A target that isn't found never falls back to the current pane.
import { atPlace, type Direction } from "../../layout/neighbours.ts";
import type { Transaction } from "../../mux/transaction.ts";
import { paneBeside, rectangleOf } from "../../mux/model/panes.ts";
import { windowAt } from "../../mux/model/sessions.ts";
import {
  activePlace,
  allPlaces,
  currentWindow,
  type Pane,
  type Place,
  placeOfPane,
  placeOfWindow,
  type Session,
  type Window,
} from "../../mux/model/state.ts";
import { matchesGlob } from "../../os/text.ts";
import { textAt } from "../options/lookup.ts";
import type { Call } from "../queue/call.ts";
import type { Context } from "../queue/command.ts";
import { NoSuchTarget } from "../queue/missing.ts";
import { INT_MAX, optional, readNumber } from "../syntax/numbers.ts";
import { windowsNamed } from "./names.ts";

/** An "index" is a place for a window in a session, which may be free. */
export type TargetKind = "session" | "window" | "pane" | "index";

export type Found = Partial<Place> & {
  index?: number;
  /** The index came from `+` or `-`, so `-a` and `-b` still go beside the current window. */
  isOffset?: boolean;
};

const WINDOW_WORDS = new Map(
  Object.entries({ "{start}": "^", "{last}": "!", "{end}": "$", "{next}": "+", "{previous}": "-" }),
);

export async function findTarget(
  call: Call,
  tx: Transaction,
  text: string | undefined,
  kind: TargetKind,
  from?: Place,
): Promise<Place & Found> {
  const { found, error } = await searchTarget(call, tx, text, kind, from);
  if (error) throw new NoSuchTarget(error);
  return found as Place;
}

/** As much of a target as exists, and tmux's words for the rest. `from` stands in for the current pane. */
export async function searchTarget(
  call: Call,
  tx: Transaction,
  text: string | undefined,
  kind: TargetKind,
  from?: Place,
): Promise<{ found: Found; error?: string }> {
  await tx.list();
  const current = from ?? call.currentPlace(tx) ?? standInForClosed(call, tx, text ?? "", kind);
  if (!current) return { found: {}, error: "no current target" };
  if (!text) return { found: current };
  if (text === "=" || text === "{mouse}") return { found: {}, error: "no mouse target" };
  if (text === "~" || text === "{marked}") {
    const marked = placeOfPane(tx.state, tx.state.marked);
    return marked ? { found: { ...marked, index: marked.window.index } } : { found: {}, error: "no marked target" };
  }
  const search = new Search(call, tx, current, kind === "index");
  const error = await search.run(splitTarget(text, kind));
  return { found: search.found, error };
}

/** The pane that `-t` names by its id, if it is known to be open without asking WezTerm. */
export function paneById({ tx, flags }: Context<unknown>): Place | undefined {
  const id = flags.get("t")?.match(/^%(\d+)$/)?.[1];
  const place = id === undefined ? undefined : placeOfPane(tx.state, Number(id));
  return place && tx.isKnownOpen(place.pane) ? place : undefined;
}

/**
 * The target of a command that concerns one pane, and not where that pane is. Expand the command's formats first: one may
 * list WezTerm, after which a place that was found earlier can be stale.
 */
export async function findPaneAlone(context: Context<unknown>): Promise<Place> {
  return paneById(context) ?? await findTarget(context.call, context.tx, context.flags.get("t"), "pane");
}

/** The current pane has closed. A target can still be found if it doesn't depend on that pane. */
function standInForClosed({ frame }: Call, { state }: Transaction, text: string, kind: TargetKind): Place | undefined {
  const isAbsolute = /^([%@$]|[^:]+:)/.test(text) || (kind === "session" && text !== "");
  if (isAbsolute) return allPlaces(state).at(0);
  return kind === "pane" ? undefined : placeOfWindow(state, frame.pinned?.window);
}

interface TargetParts {
  session?: string;
  window?: string;
  pane?: string;
  /** A part that stood beside its separator can't be taken for another kind. */
  windowOnly?: boolean;
  paneOnly?: boolean;
}

function splitTarget(text: string, kind: TargetKind): TargetParts {
  const [, session, window, pane] = text.match(/^(?:([^:]*):)?([^.]*)(?:\.(.*))?$/s)!;
  if (session !== undefined || pane !== undefined) {
    return { session, window, pane, windowOnly: session !== undefined, paneOnly: pane !== undefined };
  }
  const bySigil = { "$": "session", "@": "window", "%": "pane" }[text[0]];
  return { [bySigil ?? (kind === "index" ? "window" : kind)]: text };
}

function idOf(text: string): number | undefined {
  return optional(readNumber(text.slice(1), 0, 2 ** 32 - 1));
}

/** The count in "+", "-2" and the like, signed. */
function offsetOf(text: string): number | undefined {
  if (text[0] !== "+" && text[0] !== "-") return undefined;
  const count = text.length === 1 ? 1 : optional(readNumber(text.slice(1), 1, INT_MAX)) ?? 0;
  return text[0] === "+" ? count : -count;
}

function rotate<T>(items: T[], from: T, offset: number): T {
  return items.at((items.indexOf(from) + offset) % items.length)!;
}

/** A name matches exactly, or else as the start of a name, or else as a pattern. */
function nameTests(text: string, exact: boolean): ((name: string) => boolean)[] {
  const isExact = (name: string): boolean => name === text;
  return exact ? [isExact] : [isExact, (name) => name.startsWith(text), (name) => matchesGlob(text, name)];
}

class Search {
  found: Found = {};

  constructor(readonly call: Call, readonly tx: Transaction, readonly current: Place, readonly wantsIndex: boolean) {}

  /** Gives the error, if there is one. */
  async run(parts: TargetParts): Promise<string | undefined> {
    const session = parts.session?.replace(/^=/, "");
    const bare = parts.window?.replace(/^=/, "");
    const window = WINDOW_WORDS.get(bare!) ?? bare;
    const pane = parts.pane?.replace(/^\{last\}$/, "!").replace(/^\{next\}$/, "+").replace(/^\{previous\}$/, "-")
      .replace(/^\{(top|bottom|(?:top-|bottom-)?(?:left|right))\}$/, "$1");
    const exactWindow = parts.window !== bare;
    if (pane && this.wantsIndex) return "can't specify pane here";

    if (session && !this.#session(session, parts.session !== session)) return `can't find session: ${session}`;
    if (window) {
      const isFound = session
        ? await this.#windowIn(window, exactWindow)
        : await this.#window(window, exactWindow, !!parts.windowOnly);
      if (!isFound) return `can't find window: ${window}`;
    }
    if (pane) {
      const isFound = window ? this.#paneIn(pane) : await this.#pane(pane, !!session, !!parts.paneOnly);
      return isFound ? undefined : `can't find pane: ${pane}`;
    }
    if (!session && !window) this.found = this.current;
    else this.#settle();
  }

  #settle(): void {
    const session = this.found.session!;
    Object.assign(this.found, activePlace(session, this.found.window));
  }

  #session(text: string, exact: boolean): boolean {
    const { sessions } = this.tx.state;
    const matches = text.startsWith("$")
      ? sessions.filter((session) => session.id === idOf(text))
      : nameTests(text, exact).map((test) => sessions.filter(({ name }) => test(name))).find((found) =>
        found.length > 0
      );
    this.found = matches?.length === 1 ? { session: matches[0] } : {};
    return matches?.length === 1;
  }

  async #window(text: string, exact: boolean, only: boolean): Promise<boolean> {
    if (text.startsWith("@")) {
      const place = placeOfWindow(this.tx.state, idOf(text));
      if (place) this.found = { session: place.session, window: place.window, index: place.window.index };
      return place !== undefined;
    }
    this.found = { session: this.current.session };
    return await this.#windowIn(text, exact) || (!only && this.#session(text, false));
  }

  async #windowIn(text: string, exact: boolean): Promise<boolean> {
    const session = this.found.session!;
    const window = await this.#pickWindow(session, text, exact);
    if (typeof window === "number") {
      const isOffset = offsetOf(text) !== undefined;
      this.found = { session, window: isOffset ? undefined : windowAt(session, window), index: window, isOffset };
    } else if (window) this.found = { session, window, index: window.index };
    return window !== undefined;
  }

  async #pickWindow(session: Session, text: string, exact: boolean): Promise<Window | number | undefined> {
    const { windows } = session;
    if (text.startsWith("@")) return windows.find((window) => window.id === idOf(text));
    const offset = offsetOf(text);
    if (!exact) {
      const from = currentWindow(session);
      if (offset !== undefined) {
        return this.wantsIndex
          ? optional(readNumber(`${from.index + offset}`, 0, INT_MAX))
          : rotate(windows, from, offset);
      }
      if (text === "!") return windows.find((window) => window.id === session.lastWindows[0]);
      if (text === "^" || text === "$") return windows.at(text === "^" ? 0 : -1);
    }
    const index = offset === undefined ? optional(readNumber(text, 0, INT_MAX)) : undefined;
    if (index !== undefined && (this.wantsIndex || windowAt(session, index))) return index;
    for (const test of nameTests(text, exact)) {
      const matches = await windowsNamed(this.call, this.tx, session, test);
      if (matches.length === 1) return matches[0];
      if (matches.length === 0) continue;
      // An ambiguous name is an error, but a command that can do without its target gets the first match.
      this.found.window = matches[0];
      break;
    }
    return undefined;
  }

  async #pane(text: string, inSession: boolean, only: boolean): Promise<boolean> {
    if (text.startsWith("%")) {
      const place = placeOfPane(this.tx.state, idOf(text));
      if (!place || (inSession && place.session !== this.found.session)) return false;
      this.found = place;
      return true;
    }
    if (!inSession) this.found = { session: this.current.session, window: this.current.window };
    if (this.#paneIn(text)) return true;
    if (inSession || only || !await this.#window(text, false, false)) return false;
    this.#settle();
    return true;
  }

  #paneIn(text: string): boolean {
    const place = activePlace(this.found.session!, this.found.window);
    this.found = { ...place, pane: this.#pickPane(place, text) };
    return this.found.pane !== undefined;
  }

  #pickPane({ window, pane: active }: Place, text: string): Pane | undefined {
    const { panes } = window;
    const withId = (id: number | undefined): Pane | undefined => panes.find((pane) => pane.id === id);
    if (text.startsWith("%")) return withId(idOf(text));
    if (text === "!") return withId(window.lastPanes[0]);
    const direction = text.match(/^\{(up|down|left|right)-of\}$/)?.[1];
    if (direction) return window.zoomed ? undefined : paneBeside(window, active, direction as Direction);
    const offset = offsetOf(text);
    if (offset !== undefined) return rotate(panes, active, offset);
    const index = optional(readNumber(text, 0, INT_MAX));
    if (index !== undefined) return panes[index - Number(textAt(this.tx, { window }, "pane-base-index"))];
    const shown = (window.zoomed ? [active] : panes).map((pane) => rectangleOf(window, pane));
    return withId(atPlace(shown, window.layout, text.toLowerCase())?.pane);
  }
}
