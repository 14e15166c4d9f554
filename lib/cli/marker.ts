// `claude-wez --marker INSTANCE PROGRAMS`, which the server runs while a WezTerm has agents.
import { instanceAt } from "../mux/instance.ts";
import type { Client } from "../os/client.ts";
import { attempt, Failure } from "../os/failure.ts";
import { Marker } from "../relay/marks/marker.ts";
import { readPaneList } from "../wezterm/pane-list.ts";
import { Shortcuts } from "../wezterm/shortcuts.ts";
import { readConfig } from "./config.ts";

export async function runMarker(own: Client, [path, list]: string[]): Promise<number> {
  const programs = attempt(() => JSON.parse(list));
  if (!Array.isArray(programs)) throw new Failure("--marker is for claude-wez's own use; marks need no command", 2);
  const ending = new AbortController();
  const end = (): void => ending.abort(new Failure("the server has ended"));
  // The server writes nothing, so the input ends only when the server does.
  own.streams.input().getReader().read().then(end, end);
  Deno.addSignalListener("SIGTERM", end);

  const client = { ...own, env: { ...own.env, DENO_V8_FLAGS: undefined }, signal: ending.signal };
  const instance = { ...instanceAt(path, client.env), shortcuts: new Shortcuts(readPaneList) };
  const marker = new Marker(instance, client, () => readConfig(client.env).config.marks);
  own.streams.out(JSON.stringify(await marker.run(programs)));
  return 0;
}
