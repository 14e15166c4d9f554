// The format variables that are different for a control client, or that count such clients.
import { type ControlClient, controlName, type Place } from "../../mux/model/state.ts";
import { liveControls, sessionOf } from "../control/clients.ts";
import type { Scope } from "./scope.ts";
import { SESSION_VARIABLES } from "./session-variables.ts";
import type { Variables } from "./variables.ts";

export const CONTROL_VARIABLES: Variables<Scope & { control: ControlClient }> = {
  client_control_mode: () => true,
  client_created: ({ control }) => control.created,
  client_flags: ({ control }) => ["attached", "focused", "control-mode", ...control.flags, "UTF-8"].join(","),
  client_height: () => undefined,
  client_last_session: ({ tx, control }) => tx.state.sessions.find(({ id }) => id === control.last)?.name,
  client_name: ({ control }) => controlName(control),
  client_pid: ({ control }) => control.pid,
  client_readonly: ({ control }) => control.flags.includes("read-only"),
  client_session: ({ tx, control }) => sessionOf(tx.state, control)?.name,
  client_termtype: () => "",
  client_tty: () => "",
  client_width: ({ control }) => control.size?.width ?? 80,
};

/** An attached terminal has these in place of a control client's. */
export const TERMINAL_VARIABLES: Variables<Scope & { control: ControlClient }> = {
  client_control_mode: () => false,
  client_flags: ({ control }) => ["attached", "focused", ...control.flags, "UTF-8"].join(","),
  client_height: ({ control }) => control.size?.height,
  client_termname: ({ control }) => control.terminal?.name,
  client_tty: ({ control }) => control.terminal?.tty,
};

/** The names of a session's clients: WezTerm, if it shows the session, and then the control clients. */
async function attachedNames(scope: Scope & Place): Promise<string[]> {
  const own = await SESSION_VARIABLES.session_attached_list(scope);
  const controls = liveControls(scope.tx).filter(({ session }) => session === scope.session.id);
  return [...own === undefined ? [] : [`${own}`], ...controls.map(controlName)];
}

/** The names of the clients that show a window. */
async function viewerNames(scope: Scope & Place): Promise<string[]> {
  return scope.session.current === scope.window.id ? await attachedNames(scope) : [];
}

/** These replace a session's own while there is any control client. */
export const ATTACHED_VARIABLES: Variables<Scope & Place> = {
  session_attached: async (scope) => (await attachedNames(scope)).length,
  session_attached_list: async (scope) => (await attachedNames(scope)).join(","),
  session_many_attached: async (scope) => (await attachedNames(scope)).length > 1,
  window_active_clients: async (scope) => (await viewerNames(scope)).length,
  window_active_clients_list: async (scope) => (await viewerNames(scope)).join(","),
};
