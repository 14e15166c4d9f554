// What a process is, read from its arguments.
import { basename } from "./paths.ts";

const SHELLS = /^(r?bash|zsh|fish|sh|a?sh|dash|[mo]?ksh|yash|t?csh|nu|pwsh|elvish|xonsh)(-static|[-\d.]*)$/;
const INTERPRETERS = /^(node(js)?|deno|bun|tsx|python|pypy|ruby|perl)[\d.]*$/i;
/** Programs that only start another and wait for it. */
const LAUNCHERS = /^(env|time|timeout|nice|caffeinate|sudo|npm|npx|pnpm|yarn|bunx|uvx?|pipx|poetry|direnv|mise)$/;
const SHELL_FLAGS_WITH_VALUE = /^([-+][oO]|-C|--(rcfile|init-file|init-command|features))$/;
const INTERPRETER_FLAGS_WITH_VALUE = /^(-[rWX]|--(require|import|loader|config|ext))$/;

/** A login shell's name starts with a dash, and a program that sets its title may put words after its name. */
export function nameOf(argv: readonly string[]): string {
  const first = argv[0] ?? "";
  return basename(first.startsWith("/") ? first : first.split(" ")[0]).replace(/^-/, "");
}

export function isShell(name: string): boolean {
  return SHELLS.test(name);
}

function operandsOf(argv: readonly string[], takesValue: RegExp): string[] {
  return argv.filter((word, i) => i > 0 && !/^[-+]/.test(word) && !takesValue.test(argv[i - 1]));
}

/** For a shell: whether it takes its commands from the terminal, not from a script or from `-c`. */
export function readsTerminal(argv: readonly string[]): boolean {
  return operandsOf(argv, SHELL_FLAGS_WITH_VALUE).length === 0 && !argv.some((word) => word.startsWith("--command="));
}

/** The script or module that a shell or an interpreter runs. */
export function scriptOf(argv: readonly string[]): string | undefined {
  const name = nameOf(argv);
  if (!isShell(name) && !INTERPRETERS.test(name)) return undefined;
  const operands = operandsOf(argv, isShell(name) ? SHELL_FLAGS_WITH_VALUE : INTERPRETER_FLAGS_WITH_VALUE);
  const script = operands[/^(deno|bun)$/.test(name) && operands[0] === "run" ? 1 : 0];
  const isInline = (flag: string): boolean => (isShell(name) ? /^-\w*c$/ : /^(-[cep]|--eval|--print)$/).test(flag);
  return script === undefined || argv.slice(0, argv.indexOf(script, 1)).some(isInline) ? undefined : script;
}

export function isInterpreter(name: string): boolean {
  return INTERPRETERS.test(name);
}

/** What follows the program, or the script that it runs. */
export function argumentsIn(argv: readonly string[]): string[] {
  const script = scriptOf(argv);
  return argv.slice(script === undefined ? 1 : argv.indexOf(script, 1) + 1);
}

/** Whether the keyboard may belong to a child of this process, and not to the process itself. */
export function isWrapper(argv: readonly string[]): boolean {
  const name = nameOf(argv);
  return (isShell(name) && !readsTerminal(argv)) || LAUNCHERS.test(name) ||
    LAUNCHERS.test(basename(scriptOf(argv) ?? "").replace(/(-cli)?\.c?js$/, ""));
}
