import type { Environment } from "../os/client.ts";
import { Failure, systemReason } from "../os/failure.ts";
import { dirname, readText } from "../os/paths.ts";
import { quote } from "../os/quote.ts";
import { ownCommand } from "../os/self.ts";
import { home } from "../os/users.ts";
import { writeAtomically } from "../store/files.ts";
import { claudeFolder } from "../launcher/claude.ts";
import text from "../relay/SKILL.md" with { type: "text" };

export function skillText(): string {
  return `${text}\nIf \`claude-wez\` isn't on PATH, run it as: \`${quote(...ownCommand())}\`\n`;
}

/** By the agent's program. */
export function skillPaths(env: Environment): Record<string, string> {
  const path = "skills/claude-wez-relay/SKILL.md";
  return { claude: `${claudeFolder(env)}/${path}`, codex: `${env.CODEX_HOME || `${home(env)}/.codex`}/${path}` };
}

/** A copy that differs, as one that the user edited does, is kept beside the new one. */
export function installSkill(env: Environment): string[] {
  return Object.values(skillPaths(env)).map((path) => {
    const folder = dirname(path);
    try {
      Deno.mkdirSync(folder, { recursive: true });
    } catch (error) {
      throw new Failure(`can't make ${folder}: ${systemReason(error)}`);
    }
    const old = readText(path);
    if (old !== undefined && old !== skillText()) writeAtomically(`${path}.previous`, old, 0o644);
    writeAtomically(path, skillText(), 0o644);
    return path;
  });
}
