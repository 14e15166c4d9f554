// Shell completions. Each shell's script hands the words so far to `claude-wez --complete`, which answers from the same
// records as the help, so the scripts never go out of date.
import type { Client } from "../os/client.ts";
import { out } from "../os/own-client.ts";
import { allCommands } from "../tmux/commands/all.ts";
import { parseArguments, usageFailure } from "./arguments.ts";
import { COMPLETING_SHELLS, COMPLETIONS, EXEC, TMUX } from "./usage/basics.ts";
import { PROGRAM } from "./usage/program.ts";
import { nameOf, type Usage } from "./usage/usage.ts";

/** `--complete` exits with this where the word is a file's name, which a shell completes best itself. */
const FILES = 3;

export const COMPLETION_SCRIPTS: Record<typeof COMPLETING_SHELLS[number], string> = {
  bash: `_claude_wez() {
  local lines word about
  COMPREPLY=()
  if lines=$(claude-wez --complete "\${COMP_WORDS[@]:1:COMP_CWORD}"); then
    while IFS=$'\\t' read -r word about; do [ -z "$word" ] || COMPREPLY+=("$word"); done <<<"$lines"
  fi
}
complete -o default -F _claude_wez claude-wez
`,
  zsh: `_claude_wez() {
  local lines
  local -a choices
  lines=$(claude-wez --complete "\${(@Q)words[2,CURRENT]}") || { _files; return }
  choices=(\${\${(f)lines}/$'\\t'/:})
  _describe claude-wez choices
}
compdef _claude_wez claude-wez
`,
  fish: `function __claude_wez
    set -l before (commandline -opc)
    set -l current (commandline -ct)
    claude-wez --complete $before[2..-1] "$current"; or __fish_complete_path "$current"
end
complete -c claude-wez -f -a '(__claude_wez)'
`,
};

type Choice = [word: string, about: string];

function plain(words: readonly string[] = []): Choice[] {
  return words.map((word) => [word, ""]);
}

function tmuxChoices(before: string[], current: string): Choice[] | undefined {
  if (before.length === 0) {
    return allCommands().filter(({ status }) => status !== "unsupported").map(({ name, usage }) => [name, usage]);
  }
  const command = allCommands().find(({ name, alias }) => name === before[0] || alias === before[0]);
  return command && current.startsWith("-") ? plain(command.flags.match(/\w/g)?.map((flag) => `-${flag}`)) : undefined;
}

/** What may come after some words. Undefined for a file's name. */
function choicesOf(usage: Usage, before: string[], current: string): Choice[] | undefined {
  if (usage === TMUX) return tmuxChoices(before, current);
  if (usage === EXEC || before.includes("--")) return undefined;
  const flags = Object.entries(usage.flags);
  const valued = (word?: string): Usage["flags"][string] | undefined =>
    flags.find(([name, { value, short }]) => value && (word === `--${name}` || word === `-${short}`))?.[1];
  const first = before.findIndex((word, i) => !word.startsWith("-") && !valued(before[i - 1]));
  const subcommand = usage.subcommands?.find((each) => nameOf(each) === before[first]);
  if (subcommand) return choicesOf(subcommand, before.slice(first + 1), current);

  const flag = valued(before.at(-1));
  if (flag) return flag.value === "FILE" ? undefined : plain(flag.choices);
  if (current.startsWith("-")) {
    return [...flags.map(([name, { about }]): Choice => [`--${name}`, about]), ["--help", "print the help"]];
  }
  if (first >= 0) return usage === PROGRAM ? undefined : [];
  return usage.subcommands?.map((each) => [nameOf(each), each.summary]) ?? plain(usage.choices);
}

/** `words` ends with the one that is being typed. */
export function complete(_client: Client, words: string[]): number {
  const current = words.at(-1) ?? "";
  const choices = choicesOf(PROGRAM, words.slice(0, -1), current);
  if (!choices) return FILES;
  out(
    choices.filter(([word]) => word.startsWith(current)).map(([word, about]) =>
      about ? `${word}\t${about}\n` : `${word}\n`
    ).join(""),
  );
  return 0;
}

export function completions(_client: Client, args: string[]): number {
  const { words: [name] } = parseArguments(args, COMPLETIONS, 1);
  const shell = COMPLETING_SHELLS.find((each) => each === name);
  if (!shell) {
    throw usageFailure(name === undefined ? "completions needs a shell" : `unknown shell '${name}'`, COMPLETIONS);
  }
  out(COMPLETION_SCRIPTS[shell]);
  return 0;
}
