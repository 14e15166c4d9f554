import { invocationOf, parseProcArgs } from "../../lib/os/invocation.ts";
import { assert } from "../support/assert.ts";

Deno.test("a process's arguments are read exactly, with its variables", async () => {
  const args = ["eval", "console.log(); setTimeout(() => {}, 60000)", "--", "why does --force fail", ""];
  const child = new Deno.Command(Deno.execPath(), { args, env: { FOLDER: "/a b=c" }, stdout: "piped" }).spawn();
  for await (const _ of child.stdout) break;
  const found = invocationOf(child.pid);
  child.kill();
  await child.status;
  assert.deepEqual([found.argv.slice(1), found.env.FOLDER], [args, "/a b=c"]);
  assert.equal(invocationOf(child.pid), undefined);
});

Deno.test("macOS's record of them is read without the path before it, or the system's words after it", () => {
  const record = "\x03\0\0\0/bin/agent\0\0\0\0agent\0\0two words\0A=1\0B=\0\0ptr_munge=\0";
  const { argv, env } = parseProcArgs(new TextEncoder().encode(record));
  assert.deepEqual([argv, { ...env }], [["agent", "", "two words"], { A: "1", B: "" }]);
});
