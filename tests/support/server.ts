import { eventually } from "./assert.ts";

/** The pid of a terminal's server, once that takes calls. */
export function serverOf(wez) {
  return eventually(async () => {
    const pid = Number(await wez.tmux("display-message", "-p", "#{pid}"));
    return Deno.statSync(`${wez.instance}/server/${pid}/wake`) && pid;
  }, "the server takes calls");
}
