// Every command of tmux 3.6a.
import { compareText } from "../../os/bytes.ts";
import { Failure } from "../../os/failure.ts";
import type { Command } from "../queue/command.ts";
import * as implemented from "./implemented.ts";
import { withoutEffect } from "./unavailable.ts";

export function allCommands(): Command[] {
  // tmux's own order is the alphabet's, but for this one.
  const key = ({ name }: Command): string => name === "display-panes" ? "display-popup+" : name;
  return [...Object.values(implemented), ...withoutEffect()].toSorted((a, b) => compareText(key(a), key(b)));
}

/** By its name, its alias, or the start of only one name. */
export function findCommand(name: string): Command {
  const isNamed = (command: Command): boolean => command.name === name || command.alias === name;
  const exact = Object.values(implemented).find(isNamed) ?? withoutEffect().find(isNamed);
  const found = exact ? [exact] : allCommands().filter((command) => command.name.startsWith(name));
  if (found.length === 0) throw new Failure(`unknown command: ${name}`);
  if (found.length > 1) {
    throw new Failure(`ambiguous command: ${name}, could be: ${found.map((each) => each.name).join(", ")}`);
  }
  return found[0];
}
