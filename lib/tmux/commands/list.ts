import { allPlaces, placesIn } from "../../mux/model/state.ts";
import { liveControls, sessionOf } from "../control/clients.ts";
import { type Command, command, type Context } from "../queue/command.ts";
import { expandFormat } from "../format/expand.ts";
import type { Scope } from "../format/scope.ts";
import { isTrue } from "../format/text.ts";
import { isWezTermAClient } from "../targets/selection.ts";
import { allCommands, findCommand } from "./all.ts";

type ListedScope = Omit<Scope, "call" | "tx"> & { line?: number };

/** Prints the `-F` format, or else the template, for each item that passes the `-f` filter. */
async function list({ call, tx, flags }: Context<unknown>, template: string, items: ListedScope[]): Promise<void> {
  for (const [i, { line = i, ...item }] of items.entries()) {
    const scope = { call, tx, ...item, extra: { line: `${line}` } };
    if (flags.has("f") && !isTrue(await expandFormat(scope, flags.get("f")!))) continue;
    call.print(await expandFormat(scope, flags.get("F") ?? template));
  }
}

export const listPanes: Command = command({
  name: "list-panes",
  alias: "lsp",
  usage: "[-as] [-F format] [-f filter] [-t target-window]",
  flags: "asF:f:t:",
  target: "window",
  note: "`history_bytes` is always 0.",
  run(context) {
    const { tx, flags, target } = context;
    const places = flags.has("a") || flags.has("s")
      ? allPlaces(tx.state).filter(({ session }) => flags.has("a") || session === target.session)
      : placesIn(target.session, target.window);
    const template = `${flags.has("a") ? "#S:#I." : flags.has("s") ? "#I." : ""}#P: [#{pane_width}x#{pane_height}] ` +
      "[history #{history_size}/#{history_limit}, #{history_bytes} bytes] #D#{?pane_active, (active),}#{?pane_dead, (dead),}";
    return list(context, template, places.map((place) => ({ ...place, line: place.window.panes.indexOf(place.pane) })));
  },
});

export const listWindows: Command = command({
  name: "list-windows",
  alias: "lsw",
  usage: "[-a] [-F format] [-f filter] [-t target-session]",
  flags: "F:f:at:",
  target: "session",
  run(context) {
    const { tx, flags, target } = context;
    const common = "#I: #W#{window_raw_flags} (#{window_panes} panes) [#{window_width}x#{window_height}] ";
    const template = flags.has("a")
      ? `#S:${common}`
      : `${common}[layout #{window_layout}] #{window_id}#{?window_active, (active),}`;
    const sessions = flags.has("a") ? tx.state.sessions : [target.session];
    return list(
      context,
      template,
      sessions.flatMap((session) => session.windows.map((window, line) => ({ session, window, line }))),
    );
  },
});

export const listSessions: Command = command({
  name: "list-sessions",
  alias: "ls",
  usage: "[-F format] [-f filter]",
  flags: "F:f:",
  async run(context) {
    await context.tx.list();
    const template = "#S: #{session_windows} windows (created #{t:session_created})#{?session_attached, (attached),}";
    return list(context, template, context.tx.state.sessions.map((session) => ({ session })));
  },
});

export const listClients: Command = command({
  name: "list-clients",
  alias: "lsc",
  usage: "[-F format] [-f filter] [-t target-session]",
  flags: "F:f:t:",
  target: "session",
  note:
    "Besides control clients and attached terminals there is one, WezTerm. Its session is the one last switched to, or else the caller's, if that is on screen.",
  async run(context) {
    const { call, tx, flags, target } = context;
    const candidates = flags.has("t") ? [target.session] : [call.clientSession(tx)!, ...tx.state.sessions];
    const template = "#{client_name}: #S [#{client_width}x#{client_height} #{client_termname}] (#{client_flags})";
    const items: ListedScope[] = [];
    for (const session of await isWezTermAClient(context) ? candidates : []) {
      if (items.length === 0 && await tx.workspaces.isAttached(session)) items.push({ session, control: null });
    }
    // A client that has been detached takes a moment to leave.
    for (const control of liveControls(tx).filter(({ exit }) => exit === undefined)) {
      const session = sessionOf(tx.state, control);
      if (session && candidates.includes(session)) items.push({ session, control });
    }
    await list(context, template, items);
  },
});

export const listBuffers: Command = command({
  name: "list-buffers",
  alias: "lsb",
  usage: "[-F format] [-f filter]",
  flags: "F:f:",
  run(context) {
    const template = '#{buffer_name}: #{buffer_size} bytes: "#{buffer_sample}"';
    return list(context, template, context.tx.state.buffers.map((buffer) => ({ buffer })));
  },
});

export const listCommands: Command = command({
  name: "list-commands",
  alias: "lscm",
  usage: "[-F format] [command]",
  flags: "F:",
  args: [0, 1],
  async run({ call, tx, flags, args }) {
    const template = flags.get("F") ??
      "#{command_list_name}#{?command_list_alias, (#{command_list_alias}),} #{command_list_usage}";
    for (const { name, alias = "", usage } of args.length > 0 ? [findCommand(args[0])] : allCommands()) {
      const extra = { command_list_name: name, command_list_alias: alias, command_list_usage: usage };
      const line = await expandFormat({ call, tx, extra }, template);
      if (line) call.print(line);
    }
  },
});
