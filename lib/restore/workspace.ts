// A saved workspace, as it is stored: the tabs that had an agent in one run of WezTerm. It holds no prompt, screen or key.
// An optional field can be added to this format version. Any other change is a new version.
import { z } from "npm:zod@4.6.7";
import type { Cell } from "../layout/cell.ts";
import { parseLayout } from "../layout/notation.ts";
import { SESSION_ID } from "../relay/resume.ts";

export const WORKSPACE_VERSION = 1;

export interface SavedAgent {
  kind: string;
  title: string;
  nickname?: string;
  /** `relay start` opened it, so `relay stop` may close it. */
  isOpened?: boolean;
  sessionId?: string;
  /** Its session had no transcript yet. */
  isEmpty?: boolean;
  /** Where it was started, if it has moved into a worktree and goes back there by itself. */
  startedIn?: string;
  /** Each is a flag with its values. */
  flags: string[][];
  /** The names of its other flags. */
  droppedFlags: string[];
  /** The value that it had for its `home_variable`. */
  home?: string;
  /** It was working, or asking something. */
  isInTurn?: boolean;
  teammate?: { name: string; team?: string };
  /** It came back in a later run of WezTerm, and the user quit it there. */
  isQuit?: boolean;
}

export interface SavedPane {
  directory: string;
  agent?: SavedAgent;
  /** Where `restore` last opened it, and whether with its agent. */
  restored?: { run: string; pane: string; hasAgent: boolean };
}

export interface SavedTab {
  /** Empty unless the user gave it one. */
  title: string;
  /** A tmux layout string, whose cells are `panes` in order. */
  layout: string;
  panes: SavedPane[];
  /** An index into `panes`. */
  active: number;
  isZoomed: boolean;
}

export interface SavedWindow {
  /** WezTerm's own kind of workspace, such as "default". */
  workspace: string;
  /** Its name as a tmux session, if a command gave it one. */
  sessionName?: string;
  tabs: SavedTab[];
}

export interface Workspace {
  version: number;
  /** When it last changed, by `Date.now()`. */
  saved: number;
  windows: SavedWindow[];
}

const text = z.string().regex(/^[^\0]*$/);
const flag = z.boolean().optional();

const AGENT: z.ZodType<SavedAgent> = z.object({
  kind: text,
  title: text,
  nickname: text.optional(),
  isOpened: flag,
  sessionId: z.string().regex(SESSION_ID).optional(),
  isEmpty: flag,
  startedIn: text.optional(),
  flags: z.array(z.array(text)),
  droppedFlags: z.array(text),
  home: text.optional(),
  isInTurn: flag,
  teammate: z.object({ name: text, team: text.optional() }).optional(),
  isQuit: flag,
});

const PANE: z.ZodType<SavedPane> = z.object({
  directory: text,
  agent: AGENT.optional(),
  restored: z.object({ run: text, pane: text, hasAgent: z.boolean() }).optional(),
});

const TAB: z.ZodType<SavedTab> = z.object({
  title: text,
  layout: text,
  panes: z.array(PANE).min(1),
  active: z.int(),
  isZoomed: z.boolean(),
}).refine((tab) => layoutOf(tab) !== undefined);

const WORKSPACE: z.ZodType<Workspace> = z.object({
  version: z.number(),
  saved: z.number(),
  windows: z.array(z.object({ workspace: text.min(1), sessionName: text.min(1).optional(), tabs: z.array(TAB) })),
});

export function isValidWorkspace(workspace: Workspace): boolean {
  return WORKSPACE.safeParse(workspace).success;
}

/** Its panes are indexes into the tab's. */
export function layoutOf({ layout, panes }: SavedTab): Cell | undefined {
  const parsed = parseLayout(layout, [...panes.keys()]);
  return typeof parsed === "string" ? undefined : parsed;
}

export function panesIn({ windows }: Workspace): SavedPane[] {
  return windows.flatMap(({ tabs }) => tabs).flatMap(({ panes }) => panes);
}

/** All but the teammates, which can't come back. */
export function agentsIn(workspace: Workspace): SavedAgent[] {
  return panesIn(workspace).flatMap(({ agent }) => agent && !agent.teammate ? [agent] : []);
}
