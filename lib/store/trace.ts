// The log that CLAUDE_WEZ_LOG asks for: a line of JSON for each shim call, and one for each of its WezTerm calls.
import { type Client, type Environment, withVariables } from "../os/client.ts";
import { attempt } from "../os/failure.ts";
import { absolute } from "../os/paths.ts";

/** Shorter values, such as "1" and "xterm", are in too many arguments by chance to be secrets. */
const SHORTEST_SECRET = 8;

/** Starts timing a call. The returned function records it. */
export function trace(client: Client, program: "tmux" | "wezterm", args: readonly string[]): (status: number) => void {
  const path = client.env.CLAUDE_WEZ_LOG;
  if (!path) return () => {};
  const time = new Date().toISOString();
  const start = performance.now();
  return (status) => {
    const ms = Number((performance.now() - start).toFixed(1));
    const line = JSON.stringify({
      time,
      pid: client.pid,
      program,
      args: withoutEnvironment(client.env, args),
      status,
      ms,
    });
    attempt(() => Deno.writeTextFileSync(absolute(path, client.cwd), line + "\n", { append: true, mode: 0o600 }));
  };
}

/** Callers copy their environment into commands, API keys and all, so each such value becomes its variable's name. */
export function withoutEnvironment(env: Environment, texts: readonly string[]): string[] {
  const variables = Object.entries(withVariables(env)).filter(([, value]) => value.length >= SHORTEST_SECRET)
    .sort((a, b) => b[1].length - a[1].length);
  return texts.map((text) => variables.reduce((rest, [name, value]) => rest.split(value).join(`\${${name}}`), text));
}
