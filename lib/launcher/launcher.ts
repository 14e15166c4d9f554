// Loading this module becomes Claude Code. The installer bundles it apart, so that a launch loads nothing else.
import { ownClient, reportFailure } from "../os/own-client.ts";
import { ownArguments } from "../os/self.ts";
import { claudesArguments } from "./arguments.ts";
import { launch } from "./launch.ts";

try {
  await launch(ownClient(), claudesArguments(ownArguments()));
} catch (error) {
  Deno.exit(reportFailure(error));
}
