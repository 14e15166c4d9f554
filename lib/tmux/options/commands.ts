// Options that hold commands. A value is checked when it is set, and kept as tmux would print it back.
import type { Transaction } from "../../mux/transaction.ts";
import type { Call } from "../queue/call.ts";
import { compileArgument, describe } from "../queue/compile.ts";

export async function normalizeCommands(call: Call, tx: Transaction, text: string): Promise<string> {
  const invocations = await compileArgument(call, tx, text);
  return invocations.map((invocation) => describe(invocation, true)).join(" ; ");
}
