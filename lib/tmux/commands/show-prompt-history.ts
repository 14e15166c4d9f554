import { Failure } from "../../os/failure.ts";
import { type Command, command } from "../queue/command.ts";

const PROMPT_TYPES = ["command", "search", "target", "window-target"];

export const showPromptHistory: Command = command({
  name: "show-prompt-history",
  alias: "showphist",
  usage: "[-T prompt-type]",
  flags: "T:",
  note: "There is no prompt, so each history is empty.",
  run({ call, flags }) {
    const asked = flags.get("T");
    if (asked !== undefined && !PROMPT_TYPES.includes(asked)) throw new Failure(`invalid type: ${asked}`);
    for (const type of asked === undefined ? PROMPT_TYPES : [asked]) call.print(`History for ${type}:\n\n`);
  },
});
