import { attempt } from "../../os/failure.ts";
import { findCommand } from "../commands/all.ts";
import { parseFlags } from "../syntax/flags.ts";
import { splitArguments } from "../syntax/parser.ts";

/** Whether a command line attaches its caller to a session. With no words it is `new-session`, unless an option says otherwise. */
export function attaches(words: string[]): boolean {
  return words.length === 0 || splitArguments(words).some((statement) =>
    attempt(() => {
      const [first, ...rest] = statement.words as string[];
      const command = findCommand(first);
      if (command.name !== "new-session") return command.name === "attach-session";
      const { flags } = parseFlags<never>(command.flags, rest);
      return !flags.has("d") || flags.has("A");
    })
  );
}
