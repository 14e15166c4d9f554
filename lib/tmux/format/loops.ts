// The `S`, `W`, `P` and `L` modifiers.
import { compareText } from "../../os/bytes.ts";
import { windowName } from "../targets/names.ts";
import { complete, type Scope } from "./scope.ts";
import { windowActivity } from "./session-variables.ts";

export interface Iteration {
  scope: Scope;
  isActive: boolean;
}

interface SortableIteration extends Iteration {
  index: number;
  name: string;
  activity: number;
}

/** Undefined if the scope has nothing to loop over. `order` holds i, n or t, and r to reverse. */
export async function iterationsOf(scope: Scope, loop: string, order: string = ""): Promise<Iteration[] | undefined> {
  const by = loop === "P" || order.includes("i") ? "i" : order.includes("n") ? "n" : order.includes("t") ? "t" : "i";
  const entries = await entriesOf(scope, loop, by !== "i");
  entries?.sort((a, b) =>
    by === "i" ? a.index - b.index : (by === "t" && b.activity - a.activity) || compareText(a.name, b.name)
  );
  if (order.includes("r")) entries?.reverse();
  return entries?.map(({ scope, isActive }, i) => ({
    scope: complete({ ...scope, extra: { loop_last_flag: i === entries.length - 1 ? "1" : "0" } }),
    isActive,
  }));
}

async function entriesOf(
  { call, tx, session, window, pane }: Scope,
  loop: string,
  named: boolean,
): Promise<SortableIteration[] | undefined> {
  const plain = { name: "", activity: 0 };
  if (loop === "L") return [{ ...plain, scope: { call, tx, session, window, pane }, isActive: false, index: 0 }];
  if (loop === "S") {
    return tx.state.sessions.map((each) => ({
      scope: { call, tx, session: each },
      isActive: each === call.clientSession(tx),
      index: each.id,
      name: each.name,
      activity: each.activity,
    }));
  }
  if (loop === "P") {
    return window?.panes.map((pane) => ({
      ...plain,
      scope: { call, tx, session, window, pane },
      isActive: pane.id === window.active,
      index: pane.id,
    }));
  }
  return session && await Promise.all(session.windows.map(async (each) => ({
    scope: { call, tx, session, window: each },
    isActive: each.id === session.current,
    index: each.index,
    name: named ? await windowName(call, tx, session, each) : "",
    activity: windowActivity(each),
  })));
}
