// The log that CLAUDE_WEZ_LOG asks for: a line of JSON for each shim call, and one for each of its WezTerm calls.
import { type Client, withoutEnvironment } from "../os/client.ts";
import { attempt } from "../os/failure.ts";
import { absolute } from "../os/paths.ts";

/** Starts timing a call. The returned function records it. */
export function trace(
  client: Client,
  program: "tmux" | "wezterm" | "wezterm-socket",
  args: readonly string[],
): (status: number) => void {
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
