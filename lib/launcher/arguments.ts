// Which arguments are Claude Code's. It would take a misspelt subcommand of ours for a prompt.
import { Failure } from "../os/failure.ts";
import { quote } from "../os/quote.ts";

/** As the help lists them. The launcher loads too little to ask that. */
export const SUBCOMMAND_NAMES: readonly string[] = [
  ...["setup", "exec", "shellenv", "tmux", "inbox", "lua", "restore", "relay", "serve-mcp", "checkup"],
  ...["completions", "link", "unlink"],
];

/** Whether one letter is missing, extra or wrong, or two have changed places. */
function isSlipFor(name: string, word: string): boolean {
  const same = [...word].findIndex((letter, at) => letter !== name[at]);
  const [rest, wanted] = same < 0 ? ["", name.slice(word.length)] : [word.slice(same), name.slice(same)];
  const slips = [wanted.slice(1), rest[0] + wanted, rest[0] + wanted.slice(1), wanted[1] + wanted[0] + wanted.slice(2)];
  return slips.includes(rest);
}

export function claudesArguments(args: string[]): string[] {
  const [word = ""] = args;
  if (word === "--") return args.slice(1);
  const meant = /^[^\s-]\S*$/.test(word) && SUBCOMMAND_NAMES.find((name) => isSlipFor(name, word));
  if (!meant) return args;
  const other = `To give it to Claude Code, run: claude-wez -- ${quote(word)}`;
  throw new Failure(`unknown subcommand '${word}'; did you mean ${meant}?\n${other}`, 2);
}
