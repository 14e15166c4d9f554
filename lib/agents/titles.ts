// What each agent is called: its nickname, else its session's name, else its project. A teammate is "LEAD/NAME".
// Where several would be called the same, each gets ":KIND", or else ":N", where N is the number of its pane.
import { harmlessLine } from "../relay/envelope.ts";

const LONGEST_NAME = 64;

export interface Untitled {
  pane: string;
  kind: string;
  /** For a teammate, the name that its lead gave it. */
  nickname?: string;
  sessionName?: string;
  project?: string;
  isTeammate: boolean;
  /** The pane of a teammate's lead. */
  lead?: string;
}

/** Someone else's text, as one short line that does nothing but show. */
export function shown(text: string, longest: number = LONGEST_NAME): string {
  const characters = [...harmlessLine(text).replace(/\p{Bidi_Control}/gu, "")];
  return characters.length > longest ? `${characters.slice(0, longest).join("")}…` : characters.join("");
}

function plainTitle(agent: Untitled, all: Untitled[]): string {
  if (!agent.isTeammate) return shown(agent.nickname ?? agent.sessionName ?? agent.project ?? agent.kind);
  const lead = all.find(({ pane, isTeammate }) => pane === agent.lead && !isTeammate);
  const team = lead ? lead.nickname ?? lead.sessionName ?? lead.project : agent.project;
  return [team, agent.nickname].flatMap((part) => part ? shown(part) : []).join("/");
}

/** The three titles that an agent may have, plainest first. A command takes any of them. */
export function possibleTitles(agent: Untitled, all: Untitled[]): [plain: string, byKind: string, byPane: string] {
  const plain = plainTitle(agent, all);
  return [plain, `${plain}:${agent.kind}`, `${plain}:${agent.pane.slice(1)}`];
}

/** A title that differs from every other agent's, even in another case. */
export function titleOf(agent: Untitled, all: Untitled[]): string {
  const [plain, byKind, byPane] = possibleTitles(agent, all);
  const rivals = all.filter((other) =>
    other.pane !== agent.pane && plainTitle(other, all).toLowerCase() === plain.toLowerCase()
  );
  const hasNickname = ({ nickname, isTeammate }: Untitled): boolean => nickname !== undefined && !isTeammate;
  if (rivals.length === 0 || (hasNickname(agent) && !rivals.some(hasNickname))) return plain;
  return rivals.some(({ kind }) => kind === agent.kind) ? byPane : byKind;
}
