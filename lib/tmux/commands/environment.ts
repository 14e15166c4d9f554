import type { Place, Session } from "../../mux/model/state.ts";
import { Failure } from "../../os/failure.ts";
import { type Command, command, type Context } from "../queue/command.ts";
import { listEnvironment, setVariable } from "../programs/environment.ts";

/** Undefined for the global environment. */
function sessionOf({ flags, target }: Context<Partial<Place>>): Session | undefined {
  if (flags.has("g")) return undefined;
  if (!target.session) throw new Failure(flags.has("t") ? `no such session: ${flags.get("t")}` : "no current session");
  return target.session;
}

export const setEnvironment: Command = command({
  name: "set-environment",
  alias: "setenv",
  usage: "[-Fhgru] [-t target-session] variable [value]",
  flags: "Fhgrt:u",
  args: [1, 2],
  optionalTarget: "session",
  async run(context) {
    const { tx, flags, args: [name, text], expand } = context;
    if (name === "") throw new Failure("empty variable name");
    if (name.includes("=")) throw new Failure("variable name contains =");
    const { environment } = sessionOf(context) ?? tx.state;
    const removal = ["u", "r"].find((flag) => flags.has(flag));
    if (removal && text !== undefined) throw new Failure(`can't specify a value with -${removal}`);
    if (removal) return setVariable(environment, { name, value: null, unset: removal === "u" });
    if (text === undefined) throw new Failure("no value specified");
    setVariable(environment, { name, value: flags.has("F") ? await expand(text) : text, hidden: flags.has("h") });
  },
});

export const showEnvironment: Command = command({
  name: "show-environment",
  alias: "showenv",
  usage: "[-hgs] [-t target-session] [variable]",
  flags: "hgst:",
  args: [0, 1],
  optionalTarget: "session",
  note: "The global environment is the caller's own, with what was set on top.",
  run(context) {
    const { call, tx, flags, args: [wanted], target } = context;
    if (flags.has("t") && !target.session) throw new Failure(`no such session: ${flags.get("t")}`);
    const variables = listEnvironment(tx, sessionOf(context)).filter(({ name }) =>
      wanted === undefined || name === wanted
    );
    if (wanted !== undefined && variables.length === 0) throw new Failure(`unknown variable: ${wanted}`);
    for (const { name, value, hidden = false } of variables) {
      if (hidden !== flags.has("h")) continue;
      if (!flags.has("s")) call.print(value === null ? `-${name}` : `${name}=${value}`);
      else if (value === null) call.print(`unset ${name};`);
      else call.print(`${name}="${value.replace(/[$`"\\]/g, "\\$&")}"; export ${name};`);
    }
  },
});
