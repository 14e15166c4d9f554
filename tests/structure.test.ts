// The rules of the source itself, and the docs that are made from it.
import { allCommands } from "../lib/tmux/commands/all.ts";
import { assert } from "./support/assert.ts";
import { startTmux } from "./support/terminal.ts";
import { DENO, HAS_TMUX_36, ROOT } from "./support/tools.ts";
import { commandTable } from "../tools/docs.ts";

const LAYERS = ["cli", "mcp", "relay", "connection", "tmux", "mux", "layout", "wezterm", "store", "os"];

async function modulesOf(entry) {
  const { stdout } = await new Deno.Command(DENO, { args: ["info", "--json", `${ROOT}/${entry}`] }).output();
  return JSON.parse(new TextDecoder().decode(stdout)).modules;
}

Deno.test("imports point down the layers, never up", async () => {
  const layerOf = (url) => LAYERS.indexOf(url.match(/\/lib\/(\w+)\/(?!.*\/lib\/)/)?.[1]);
  const edges = (await modulesOf("main.ts")).flatMap(({ specifier, dependencies = [] }) =>
    dependencies.map(({ code, type }) => [specifier, (code ?? type).specifier])
  ).filter(([, to]) => layerOf(to) >= 0);
  assert.ok(edges.length > 100);
  assert.deepEqual(edges.filter(([from, to]) => layerOf(from) > layerOf(to)), []);
});

Deno.test("the tmux path loads no npm package, and no node module but the one that names a compiled program", async () => {
  const outside = (await modulesOf("lib/tmux/shim/shim.ts")).map(({ specifier }) => specifier).filter((url) =>
    !url.startsWith("file:")
  );
  assert.deepEqual(outside, ["node:process"]);
});

Deno.test("docs/commands.md is current (deno task docs writes it)", () => {
  assert.equal(Deno.readTextFileSync(`${ROOT}/docs/commands.md`), commandTable());
});

Deno.test(
  "every command of tmux 3.6a has a record, which takes every flag in tmux's usage",
  { ignore: !HAS_TMUX_36 },
  async () => {
    await using tmux = await startTmux();
    const listed = (await tmux.tmux("list-commands")).split("\n").map((line) =>
      line.match(/^(\S+)(?: \((\w+)\))? ?(.*)$/).slice(1)
    );
    assert.deepEqual(
      allCommands().map(({ name, alias, usage }) => [name, alias, usage]),
      listed.map(([name, alias, usage]) => [name, alias, usage.trim()]),
    );
    for (const { name, flags, usage, status } of allCommands().filter(({ status }) => status !== "unsupported")) {
      const letters = [...usage.matchAll(/[[|]-(\w+)/g)].flatMap(([, cluster]) => [...cluster]);
      assert.deepEqual(letters.filter((letter) => !flags.includes(letter)), [], `${name} (${status})`);
    }
  },
);
