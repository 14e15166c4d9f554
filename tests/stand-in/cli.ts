// The stand-in's `wezterm`. It hands its arguments to the stand-in's server, which does all the work.
import { ownArguments } from "../../lib/os/self.ts";
import { receive, send } from "./wire.ts";

if (Deno.args[0] === "--version") {
  console.log("wezterm 20240203-stand-in");
  Deno.exit(0);
}

const path = Deno.env.get("WEZTERM_UNIX_SOCKET");
const isPiped = Deno.args.includes("send-text") && !Deno.args.includes("--");
const input = isPiped ? (await new Response(Deno.stdin.readable).bytes()).toBase64() : undefined;
const connection = await Deno.connect({ transport: "unix", path }).catch(() => undefined);
await (connection && send(connection, { args: ownArguments(), env: Deno.env.toObject(), input }));
const answer = connection ? await receive(connection) : { error: `failed to connect to Socket("${path}")` };
if (answer?.output === undefined) {
  console.error(`00:00:00.000  ERROR  wezterm > ${answer?.error ?? "Error while decoding response pdu"}; terminating`);
  Deno.exit(1);
}
await new Blob([answer.output]).stream().pipeTo(Deno.stdout.writable);
