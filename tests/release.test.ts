import { assert } from "./support/assert.ts";
import { Sandbox } from "./support/terminal.ts";
import { release } from "../tools/release.ts";

Deno.test("a release has an archive for each system, whose checksums verify", async () => {
  await using box = new Sandbox();
  await release(
    `${box.home}/dist`,
    (path, target) => Deno.writeTextFileSync(path, `#!/bin/sh\necho ${target}`, { mode: 0o755 }),
  );
  const { stdout } = await box.sh(
    "cd dist && shasum -a 256 -c SHA256SUMS >/dev/null && for each in *.gz; do tar -xzf $each && ./claude-wez; done",
  );
  assert.equal(
    stdout,
    "aarch64-apple-darwin\naarch64-unknown-linux-gnu\nx86_64-apple-darwin\nx86_64-unknown-linux-gnu\n",
  );
  await assert.rejects(
    release(`${box.home}/dist`, () => "no runtime"),
    /failed for x86_64-unknown-linux-gnu:\nno runtime/,
  );
});
