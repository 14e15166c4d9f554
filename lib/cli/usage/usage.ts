// A subcommand's usage is one record. Its parsing, its help and its shell completions all come from that.

export interface Flag {
  about: string;
  /** The name of its value, such as SECONDS. A flag without one is a switch. A FILE is completed as one. */
  value?: string;
  choices?: readonly string[];
  short?: string;
  multiple?: true;
}

export interface Usage {
  /** The words that run it, such as "claude-wez relay send". */
  command: string;
  /** What follows the flags, such as "[NAME...]". */
  operands?: string;
  /** What its first operand may be. */
  choices?: readonly string[];
  /** One line, with no capital and no full stop. */
  summary: string;
  details?: string;
  flags: Readonly<Record<string, Flag>>;
  subcommands?: readonly Usage[];
}

export function nameOf({ command }: Usage): string {
  return command.slice(command.lastIndexOf(" ") + 1);
}

function spelled(name: string, { value, choices }: Flag): string {
  return value === undefined ? `--${name}` : `--${name} ${value === "CHOICE" ? choices!.join("|") : value}`;
}

/** The first paragraph of the help, which an error shows too. */
export function synopsisOf(usage: Usage): string {
  const flags = Object.entries(usage.flags).map(([name, flag]) => `[${spelled(name, flag)}]`);
  const subcommands = usage.subcommands?.map(nameOf).join("|");
  return ["Usage:", usage.command, ...flags, usage.operands ?? subcommands ?? []].flat().join(" ");
}

function columns(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([term]) => term.length));
  return rows.map(([term, about]) => `  ${term.padEnd(width)}   ${about}`).join("\n");
}

export function helpOf(usage: Usage): string {
  const { summary, details, flags, subcommands = [] } = usage;
  const flagRows = Object.entries(flags)
    .map((
      [name, flag],
    ): [string, string] => [(flag.short ? `-${flag.short}, ` : "") + spelled(name, flag), flag.about]);
  const paragraphs = [
    synopsisOf(usage),
    `${summary[0].toUpperCase()}${summary.slice(1)}.`,
    columns(subcommands.map((each) => [nameOf(each), each.summary])),
    columns(flagRows),
    details,
    subcommands.length > 0 && "Each subcommand has its own --help.",
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}
