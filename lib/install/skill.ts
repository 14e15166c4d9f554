import type { Environment } from "../os/client.ts";
import { Failure, systemReason } from "../os/failure.ts";
import { readText } from "../os/paths.ts";
import { quote } from "../os/quote.ts";
import { ownCommand } from "../os/self.ts";
import { home } from "../os/users.ts";
import { writeAtomically } from "../store/files.ts";
import { claudeFolder } from "../launcher/claude.ts";
import text from "../relay/SKILL.md" with { type: "text" };

export function skillText(): string {
  return `${text}\nIf \`claude-wez\` isn't on PATH, run it as: \`${quote(...ownCommand())}\`\n`;
}

/** For Claude Code and for Codex. A copy that differs, as one that the user edited does, is kept beside the new one. */
export function installSkill(env: Environment): string[] {
  return [claudeFolder(env), env.CODEX_HOME || `${home(env)}/.codex`].map((root) => {
    const folder = `${root}/skills/claude-wez-relay`;
    const path = `${folder}/SKILL.md`;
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
