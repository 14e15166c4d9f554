// `claude-wez inbox`: who wants what, as a live list or printed once.
import { rowOf } from "../agents/record.ts";
import { harmlessLine } from "../agents/text.ts";
import { emptyInbox, itemsOf, showInbox } from "../inbox/live.ts";
import type { Item } from "../inbox/screen.ts";
import { table, timeSince } from "../inbox/table.ts";
import type { Client } from "../os/client.ts";
import { err, out } from "../os/own-client.ts";
import { realHome } from "../os/users.ts";
import { parseArguments, printJson } from "./arguments.ts";
import { openList } from "./relay-list.ts";
import { INBOX } from "./usage/inbox.ts";

function asTable(items: Item[]): string {
  const rows = items.map(({ pane, title, status, since, branch = "-", note = "" }) =>
    [pane || "-", title, status, timeSince(since), branch, note].map(harmlessLine)
  );
  return table([["PANE", "TITLE", "STATUS", "FOR", "BRANCH", "WANTS"], ...rows]);
}

export async function inbox(client: Client, args: string[]): Promise<number> {
  const { flags } = parseArguments(args, INBOX);
  const list = await openList(client, flags.registry);
  if (!flags.json && Deno.stdout.isTerminal()) await showInbox(list, false);
  const items = itemsOf(await list.now(), client.env);
  if (flags.json) printJson(items.map((item) => rowOf(item, realHome(client.env))));
  else if (items.length > 0) out(asTable(items));
  else err(`${(await emptyInbox(list.connection)).join("\n")}\n`);
  return 0;
}
