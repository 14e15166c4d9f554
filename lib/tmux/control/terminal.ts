// `-CC`, which is control mode for a terminal that speaks the protocol itself. This is done in the client's own process.
import type { Instance } from "../../mux/instance.ts";
import type { Client } from "../../os/client.ts";
import { Failure } from "../../os/failure.ts";
import { enterRawMode } from "../../os/own-terminal.ts";
import { stat } from "../../os/paths.ts";
import { WezTerm } from "../../wezterm/cli.ts";

/** WezTerm takes the start of `-CC` as a request to become that tmux's client. Here that would be a client of itself. */
async function refuseOwnPane(instance: Instance, client: Client): Promise<void> {
  const output = stat("/dev/fd/1");
  if (!output?.isCharDevice) return;
  const rows = await new WezTerm(instance.socket, client).list();
  if (rows.some((row) => row.tty_name && stat(row.tty_name)?.rdev === output.rdev)) {
    throw new Failure("-CC in a pane would have WezTerm attach to itself; use -C");
  }
}

/** The terminal stops echoing, takes lines of any length and speaks the protocol, until what this gives is disposed of. */
export async function wrapTerminal(instance: Instance, client: Client): Promise<Disposable> {
  await refuseOwnPane(instance, client);
  const wrapping = new DisposableStack();
  wrapping.use(enterRawMode(true));
  client.streams.out("\x1bP1000p");
  wrapping.defer(() => client.streams.out("\x1b\\"));
  return wrapping;
}
