// What the server and the marker, which is the process that it starts to show the marks, have to agree on.
import type { Instance } from "../../mux/instance.ts";

/** What the marker prints as it ends. */
export interface Report {
  /** Whether the settings ask for anything to be shown. */
  isOn: boolean;
  /** For each program that it was asked about, whether an agent could have those names. */
  mayBeAgents: boolean[];
  hasSeenAgent: boolean;
}

/** This file is there for as long as anything may be showing. It lists the panes that have user variables. */
export function recordPath({ path }: Instance): string {
  return `${path}/marks`;
}
