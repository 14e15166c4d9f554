// A saved workspace, as it is stored: the tabs that had an agent in one run of WezTerm. It holds no prompt, screen or key.
// An optional field can be added to this format version. Any other change is a new version.
import { z } from "npm:zod@4.6.7";
import type { Cell } from "../layout/cell.ts";
import { formatLayout, parseLayout } from "../layout/notation.ts";
import { SESSION_ID } from "../agents/arguments.ts";

export const WORKSPACE_VERSION = 1;

const text = z.string().regex(/^[^\0]*$/);
const flag = z.boolean().optional();
/** By `Date.now()`. */
const time = z.number();

/** How an agent was started, apart from its flags. */
const ORIGIN = z.object({
  /** When it was first seen. */
  seen: time,
  /** The command that starts a shell like the one that it was typed in. */
  shell: z.array(text).min(1).optional(),
  /** With this, none of the rest is known. */
  isUnreadable: flag,
  /** The path of its executable, or of its script. */
  program: text.optional(),
  isShellScript: flag,
  hasLauncher: flag,
  isConfined: flag,
  /** The name of a program that it ran under. */
  wrapper: text.optional(),
  /** The program that its `CLAUDE_WEZ_RESUME_WITH` named. */
  resumeWith: text.optional(),
  accounts: z.object({ salt: text, hashes: z.record(text, text) }).optional(),
});

const AGENT = z.object({
  kind: text,
  title: text,
  nickname: text.optional(),
  /** `relay start` opened it, so `relay stop` may close it. */
  isOpened: flag,
  pid: z.int().optional(),
  sessionId: z.string().regex(SESSION_ID).optional(),
  /** The short id of its session, if Claude Code's daemon held that. */
  job: z.string().regex(SESSION_ID).optional(),
  /** Claude Code's permission mode, as its screen last showed it. */
  mode: z.string().regex(/^\w+$/).optional(),
  /** Its session had no transcript yet. */
  isEmpty: flag,
  /** Where it was started, if it has moved into a worktree and goes back there by itself. */
  startedIn: text.optional(),
  /** Each is a flag with its values. */
  flags: z.array(z.array(text)),
  /** The names of its other flags. */
  droppedFlags: z.array(text),
  /** The value that it had for its `home_variable`. */
  home: text.optional(),
  /** Release 0.2.0 saved none. */
  origin: ORIGIN.optional(),
  /** It was working, or asking something. */
  isInTurn: flag,
  /** It had finished, and the user had yet to look. */
  isUnread: flag,
  teammate: z.object({ name: text, team: text.optional() }).optional(),
  /** It came back in a later run of WezTerm, and the user quit it there. */
  isQuit: flag,
});

const PANE = z.object({
  directory: text,
  agent: AGENT.optional(),
  /** Where `restore` last opened it. */
  restored: z.object({
    run: text,
    pane: text,
    /** Whether its agent was to start there, and the process that it then became. */
    hasAgent: z.boolean(),
    pid: z.int().optional(),
    /** A hash of the screen that it was left with, if its agent is not running. */
    screen: text.optional(),
  }).optional(),
});

const TAB = z.object({
  /** Empty unless the user gave it one. */
  title: text,
  /** A tmux layout string, whose cells are `panes` in order. */
  layout: text,
  panes: z.array(PANE).min(1),
  /** An index into `panes`. */
  active: z.int(),
  isZoomed: z.boolean(),
});

const WINDOW = z.object({
  /** WezTerm's own kind of workspace, such as "default". */
  workspace: text.min(1),
  /** Its name as a tmux session, if a command gave it one. */
  sessionName: text.min(1).optional(),
  tabs: z.array(TAB),
});

const WORKSPACE = z.object({
  version: z.number(),
  /** When it last changed. */
  saved: time,
  /** When its WezTerm was last seen running. Without this, that is the time of the file. */
  ended: time.optional(),
  windows: z.array(WINDOW),
});

export type Origin = z.infer<typeof ORIGIN>;
export type SavedAgent = z.infer<typeof AGENT>;
export type SavedPane = z.infer<typeof PANE>;
export type SavedTab = z.infer<typeof TAB>;
export type SavedWindow = z.infer<typeof WINDOW>;
export type Workspace = z.infer<typeof WORKSPACE>;

export function isValidWorkspace(workspace: Workspace): boolean {
  return WORKSPACE.safeParse(workspace).success && workspace.windows.every(({ tabs }) => tabs.every(layoutOf));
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

/** A workspace with one tab, which has just this pane. */
export function workspaceOf(pane: SavedPane, saved: number): Workspace {
  const layout = formatLayout({ width: 80, height: 24, pane: 0 });
  const tab = { title: "", layout, panes: [pane], active: 0, isZoomed: false };
  return { version: WORKSPACE_VERSION, saved, windows: [{ workspace: "default", tabs: [tab] }] };
}
