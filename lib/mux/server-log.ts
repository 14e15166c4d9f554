// The server's log, which `checkup` reads. It is the server's standard error too, so it has what a crash prints.
import type { Environment } from "../os/client.ts";
import { attempt } from "../os/failure.ts";
import { withoutEnvironment } from "../os/inherited.ts";
import { readText, stat } from "../os/paths.ts";
import type { Instance } from "./instance.ts";

/** A log that has grown past this many bytes loses all but its last lines. */
const MAX_SIZE = 64 * 1024;
const KEPT_SIZE = 16 * 1024;
const MAX_TEXT = 1000;

export function logPath({ path }: Pick<Instance, "path">): string {
  return `${path}/server/log`;
}

/** Adds a line: the time, what happened, and any more about it. */
export function writeLog(
  instance: Instance,
  env: Environment,
  what: "starting" | "ready" | "fault" | "ending",
  text: string = "",
): void {
  const path = logPath(instance);
  const detail = withoutEnvironment(env, [text])[0].replace(/\s+/g, " ").slice(0, MAX_TEXT);
  attempt(() => {
    // It is cut in place, since the server has it open.
    if ((stat(path)?.size ?? 0) > MAX_SIZE) Deno.writeTextFileSync(path, readText(path)!.slice(-KEPT_SIZE));
    Deno.writeTextFileSync(path, `${new Date().toISOString()} ${what} ${detail}\n`, { append: true, mode: 0o600 });
  });
}

/** What the log says of the latest server. `faults` include what it printed. */
export function readLog(instance: Instance): { stage?: string; faults: string[] } {
  let stage: string | undefined;
  let faults: string[] = [];
  for (const line of (readText(logPath(instance)) ?? "").split("\n").filter((each) => each.trim())) {
    const [, what = "fault", text = line] = line.match(/^\S+Z (starting|ready|fault|ending) (.*)/) ?? [];
    if (what === "starting") faults = [];
    if (what === "fault") faults.push(text);
    // A server that is giving way may write its last line after its successor's first.
    else if (what !== "ending" || stage === "ready") stage = what;
  }
  return { stage, faults };
}
