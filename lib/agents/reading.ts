// Which screens are worth reading, and what is made of each. A read costs WezTerm far more than it costs us.
import { ageOf } from "../os/wait.ts";
import { findBox } from "./box.ts";
import type { Detected } from "./detect.ts";
import { busy, type State, type Verdict, verdictOn } from "./judge.ts";
import type { NotedPane } from "./notes.ts";
import { SlowPattern } from "./pattern.ts";
import { footerOf, type Screen } from "./screen.ts";
import type { Session } from "./session.ts";
import { askerOn, wantsOf } from "./wants.ts";

/** A reading this soon after some output may lack it, since the terminal draws it later and macOS counts whole seconds. */
export const SETTLING = 1500;
/** A pane is read this often even if it seems unchanged. */
export const REREAD_AFTER = 30_000;
/** One dialog may follow another with the cursor in the same place. */
const DIALOG_REREAD = 3000;
/** How long an agent goes unread after a pattern was too slow on it. */
const REST_AFTER_FAULT = 5000;
export const PUBLISHED_STATES: Record<string, State> = {
  idle: "ready",
  shell: "ready",
  busy: "busy",
  waiting: "asking",
};

/** What was made of a screen. */
interface Reading {
  time: number;
  /** All else that was known of the agent then. */
  signature: string;
  verdict: Verdict;
  wants?: string;
  asker?: string;
  /** It is kept only while it shows a dialog. */
  screen?: Screen;
  footer: string;
  fault?: string;
}

export interface Watched {
  pane: NotedPane;
  /** When it last printed, and when it began to print without a pause. */
  printed: number;
  printing: number;
  /** When its processes were last looked at. */
  detected: number;
  agent?: Detected & { session: Session; reading?: Reading };
  fault?: string;
}

export type WithAgent = Watched & Required<Pick<Watched, "agent">>;

/** A spinner in the title is no change. */
function signatureOf({ pane, agent: { process, session } }: WithAgent): string {
  const title = pane.title.replace(/^[◐◑⠁-⣿]|^\[ . \]/, "");
  const lastEnd = session.transcript?.conversation.ended.at(-1)?.ended;
  return JSON.stringify([{ ...pane, title }, process.active, session.published, lastEnd]);
}

export function needsReading(watched: WithAgent, now: number, isThorough: boolean): boolean {
  const { printed, printing, agent: { reading } } = watched;
  if (!reading) return true;
  const age = ageOf(reading.time);
  if (reading.fault) return age >= REST_AFTER_FAULT;
  if (reading.signature !== signatureOf(watched)) return true;
  // An agent that works or asks redraws all the time. A new state moves the cursor, changes the title or ends the output.
  const isAnimated = (reading.verdict.working || (reading.verdict.state === "asking" && !isThorough)) &&
    printed - printing > SETTLING && now - printed < SETTLING / 3;
  if (isAnimated) return age >= (reading.verdict.working ? REREAD_AFTER : DIALOG_REREAD);
  return reading.time - printed < SETTLING || age >= REREAD_AFTER;
}

export function readingOf(watched: WithAgent, screen: Screen): Reading {
  const { pane, agent } = watched;
  const reading: Reading = {
    time: Date.now(),
    signature: signatureOf(watched),
    verdict: busy("slow-pattern", "can't be judged, since a pattern in agents.toml is too slow"),
    footer: footerOf(screen),
  };
  try {
    const { state, failed } = reading.verdict = verdictOn(agent, pane, screen, agent.session.published);
    // Claude Code says that it is waiting a moment before it draws the dialog. Until then the screen has only old words.
    if (agent.session.published?.status === "waiting" && findBox(agent.kind, screen).state === "empty") return reading;
    if (state === "asking") Object.assign(reading, { screen, asker: askerOn(agent.kind, screen) });
    if (state === "asking" || failed) reading.wants = wantsOf(agent.kind, failed ? "failed" : "asking", screen);
  } catch (error) {
    if (!(error instanceof SlowPattern)) throw error;
    reading.fault = error.message;
  }
  return reading;
}

/** A session that no pane shows has no screen, so its status file decides. */
export function readInBackground({ published }: Session): Reading {
  const state = PUBLISHED_STATES[published?.status ?? ""] ?? "ready";
  const verdict = { state, working: state === "busy", rule: "published" };
  return { time: 0, signature: "", verdict, wants: published?.waitingFor, footer: "" };
}
