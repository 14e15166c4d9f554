// Asks the user to pick a line, with fzf if they have it.
import { decode, encode } from "../os/bytes.ts";
import type { Environment } from "../os/client.ts";
import { Failure } from "../os/failure.ts";
import { searchPath, which } from "../os/paths.ts";
import { writeAll } from "../os/streams.ts";

/** An agent's command has no terminal of its own, and must not draw on the agent's. */
export function canAsk(): boolean {
  return Deno.stderr.isTerminal() && (Deno.stdin.isTerminal() || Deno.stdout.isTerminal());
}

async function withFzf(fzf: string, lines: string[]): Promise<number> {
  const args = ["--prompt=Send to: ", "--height=40%", "--no-multi"];
  const child = new Deno.Command(fzf, { args, stdin: "piped", stdout: "piped" }).spawn();
  new Blob([encode(lines.join("\n") + "\n")]).stream().pipeTo(child.stdin).catch(() => {});
  const picked = decode((await child.output()).stdout).split("\n");
  return lines.findIndex((line) => picked.includes(line));
}

async function byNumber(lines: string[]): Promise<number> {
  // stdin may have been the message.
  using tty = await Deno.open("/dev/tty", { read: true, write: true });
  writeAll(tty, `${lines.map((line, i) => `${i + 1}) ${line}\n`).join("")}Send to (1-${lines.length}): `);
  const bytes = new Uint8Array(256);
  return Number(decode(bytes.subarray(0, await tty.read(bytes) ?? 0))) - 1;
}

export async function choose(env: Environment, lines: string[]): Promise<number> {
  const fzf = which("fzf", searchPath(env));
  const index = await (fzf ? withFzf(fzf, lines) : byNumber(lines));
  if (lines[index] === undefined) throw new Failure("no agent was chosen, so nothing was sent");
  return index;
}
