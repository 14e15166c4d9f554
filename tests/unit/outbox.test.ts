// The folder of requests and replies that the server has yet to see to.
import { basename } from "../../lib/os/paths.ts";
import { outboxOf, putInOutbox } from "../../lib/relay/outbox.ts";
import { assert } from "../support/assert.ts";
import { LINUX, test } from "../support/needs.ts";
import { Sandbox } from "../support/terminal.ts";

test(
  "a request enters the outbox under its id alone, since the server removes any other file",
  { needs: LINUX },
  async () => {
    await using box = new Sandbox();
    const connection = { address: { backend: "wezterm", instance: box.home }, client: { env: box.env } };
    const id = "20261230-092948-dbbe";
    Deno.mkdirSync(outboxOf(connection), { mode: 0o700 });
    using watcher = Deno.watchFs(outboxOf(connection));
    putInOutbox(connection, { id });
    const { value: first } = await watcher[Symbol.asyncIterator]().next();
    assert.deepEqual(first.paths.map(basename), [id]);
  },
);
