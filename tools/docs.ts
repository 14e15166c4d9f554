// deno task docs: writes the table of commands from their records.
import { allCommands } from "../lib/tmux/commands/all.ts";

export function commandTable() {
  const commands = allCommands().map(({ status = "implemented", ...rest }) => ({ status, ...rest }));
  const count = (wanted) => commands.filter(({ status }) => status === wanted).length;
  const rows = commands.map(({ name, alias, status, note = "" }) =>
    `| \`${name}\`${alias ? ` (\`${alias}\`)` : ""} | ${status} | ${
      note.replace(/^[a-z](?!mux)/, (first) => first.toUpperCase()).replace(/[^.]$/, "$&.")
    } |`
  );
  return `# Commands

Every command of tmux 3.6a. \`deno task docs\` writes this page from the records in \`lib/tmux/commands/\`.

- **Implemented** (${count("implemented")}): every flag acts as in tmux, except as noted.
- **Cosmetic** (${count("cosmetic")}): accepted, with no effect. A flag can be cosmetic too.
- **Unsupported** (${count("unsupported")}): fails, says why, and is listed by \`claude-wez checkup\`.

Differences that aren't about one command are in [compatibility.md](compatibility.md).

| Command | Status | How it differs |
| --- | --- | --- |
${rows.join("\n")}
`;
}

if (import.meta.main) Deno.writeTextFileSync(new URL("../docs/commands.md", import.meta.url), commandTable());
