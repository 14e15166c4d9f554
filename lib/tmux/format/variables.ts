// A name in a format: an option, a variable, or else a variable of the environment. Each is computed when asked for.
import { readBuffer } from "../../mux/buffers.ts";
import { socketPathOf } from "../../mux/instance.ts";
import type { Buffer } from "../../mux/model/state.ts";
import { decode, encode } from "../../os/bytes.ts";
import { userName } from "../../os/users.ts";
import { lookUpVariable } from "../programs/environment.ts";
import { visible } from "../syntax/escape.ts";
import { definitionOf, splitIndex, valueAt } from "../options/lookup.ts";
import { PANE_VARIABLES } from "./pane-variables.ts";
import type { Scope } from "./scope.ts";
import {
  ATTACHED_VARIABLES,
  CLIENT_VARIABLES,
  CONTROL_VARIABLES,
  SESSION_VARIABLES,
  TERMINAL_VARIABLES,
  WINDOW_VARIABLES,
} from "./session-variables.ts";

type FormatValue = string | number | boolean | undefined;
export type Variables<About> = Record<string, (about: About) => FormatValue | Promise<FormatValue>>;

/** The version that we answer as. */
export const VERSION = "3.5a";
const SAMPLE_LENGTH = 200;

const SERVER_VARIABLES: Variables<Scope> = {
  config_files: () => "",
  host: () => Deno.hostname(),
  host_short: () => Deno.hostname().split(".")[0],
  loop_last_flag: () => 0,
  next_session_id: ({ tx }) => `$${tx.state.next.session}`,
  pane_format: ({ subject }) => subject === "pane",
  pid: ({ call }) => call.serverPid,
  server_sessions: ({ tx }) => tx.state.sessions.length,
  session_format: ({ subject }) => subject === "session",
  sixel_support: () => true,
  socket_path: ({ tx }) => socketPathOf(tx.instance),
  start_time: ({ tx }) => tx.state.started,
  uid: () => Deno.uid()!,
  user: userName,
  version: () => VERSION,
  window_format: ({ subject }) => subject === "window",
};

const BUFFER_VARIABLES: Variables<Scope & { buffer: Buffer }> = {
  buffer_created: ({ buffer }) => buffer.created,
  buffer_full: ({ tx, buffer }) => decode(readBuffer(tx, buffer)),
  buffer_name: ({ buffer }) => buffer.name,
  buffer_sample: ({ tx, buffer }) => {
    const sample = encode(visible(decode(readBuffer(tx, buffer).subarray(0, SAMPLE_LENGTH))));
    const isCut = Math.max(buffer.size, sample.length) > SAMPLE_LENGTH;
    return decode(sample.subarray(0, SAMPLE_LENGTH)) + (isCut ? "..." : "");
  },
  buffer_size: ({ buffer }) => buffer.size,
};

/** The tables that a scope has all it needs for. */
function tablesFor(scope: Scope): Variables<never>[] {
  return [
    ...scope.control?.terminal ? [TERMINAL_VARIABLES] : [],
    ...scope.control ? [CONTROL_VARIABLES] : [],
    ...scope.pane && scope.tx.state.controls ? [ATTACHED_VARIABLES] : [],
    ...scope.pane ? [PANE_VARIABLES, WINDOW_VARIABLES, SESSION_VARIABLES] : [],
    ...scope.buffer ? [BUFFER_VARIABLES] : [],
    ...scope.tx.state.sessions.length > 0 ? [CLIENT_VARIABLES] : [],
    SERVER_VARIABLES,
  ];
}

function withDefaults(scope: Scope): Scope {
  const { state } = scope.tx;
  const buffer = scope.buffer ?? state.buffers.find((each) => each.automatic);
  const control = scope.control === undefined ? scope.call.ownClient(scope.tx) : scope.control;
  return { ...scope, buffer, control };
}

export function variableNames(scope: Scope): string[] {
  return [...new Set(tablesFor(withDefaults(scope)).flatMap(Object.keys))].sort();
}

export async function lookUp(given: Scope, name: string): Promise<string | undefined> {
  await given.tx.list();
  const scope = withDefaults(given);
  const { tx, extra } = scope;
  if (extra && Object.hasOwn(extra, name)) return extra[name];
  const { hook } = scope.call.frame;
  if (hook && Object.hasOwn(hook, name)) return hook[name];
  const table = tablesFor(scope).find((each) => Object.hasOwn(each, name));
  if (table) {
    const value = await table[name](scope as never);
    return typeof value === "boolean" ? `${Number(value)}` : value?.toString();
  }
  const option = splitIndex(name);
  const value = valueAt(tx, scope, option.name);
  if (value === undefined) return lookUpVariable(tx, scope.session, name);
  if (typeof value !== "string") {
    return option.index === undefined ? Object.values(value).join(" ") : value[option.index] ?? "";
  }
  return definitionOf(option.name)?.type === "flag" ? `${Number(value === "on")}` : value;
}
