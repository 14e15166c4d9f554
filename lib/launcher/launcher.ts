// Loading this module becomes Claude Code. The installer bundles it apart, so that a launch loads nothing else.
import { Failure } from "../os/failure.ts";
import { err, ownClient } from "../os/own-client.ts";
import { ownArguments } from "../os/self.ts";
import { claudesArguments } from "./arguments.ts";
import { launch } from "./launch.ts";

try {
  await launch(ownClient(), claudesArguments(ownArguments()));
} catch (error) {
  if (!(error instanceof Failure)) throw error;
  err(`claude-wez: ${error.message}\n`);
  Deno.exit(error.status);
}
