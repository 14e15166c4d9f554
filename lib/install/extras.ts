// What `setup` can add, and the record of what it has added, which `setup --undo` takes away again.
import { homeStateRoot } from "../connection/turns.ts";
import { decode, shortHash } from "../os/bytes.ts";
import type { Environment } from "../os/client.ts";
import { run } from "../os/exec.ts";
import { attempt, Failure, systemReason } from "../os/failure.ts";
import { dirname, readText, searchPath, stat, which } from "../os/paths.ts";
import { quote } from "../os/quote.ts";
import { ownCommand } from "../os/self.ts";
import { home } from "../os/users.ts";
import { Document } from "../store/document.ts";
import { privateFolder, writeAtomically } from "../store/files.ts";

const RECORD_VERSION = 1;
const MCP_TIMEOUT = 60_000;
/** The server's entry in an agent's settings, which are JSON or TOML. */
const HAS_SERVER = /^\s*\[mcp_servers\.["']?claude-wez["']?\]/m;

/** An agent that has `mcp add` and `mcp remove`. */
interface McpClient {
  program: string;
  /** The flags that make the server the user's, and not one project's. */
  scope: string[];
  /** Whether `--` goes before the server's command. */
  hasDashes: boolean;
  settings(env: Environment): string;
}

const MCP_CLIENTS: McpClient[] = [
  {
    program: "claude",
    scope: ["--scope", "user"],
    hasDashes: true,
    settings: (env) => `${env.CLAUDE_CONFIG_DIR || home(env)}/.claude.json`,
  },
  {
    program: "codex",
    scope: [],
    hasDashes: true,
    settings: (env) => `${env.CODEX_HOME || `${home(env)}/.codex`}/config.toml`,
  },
  {
    program: "gemini",
    scope: ["--scope", "user"],
    hasDashes: false,
    settings: (env) => `${env.GEMINI_CLI_HOME || home(env)}/.gemini/settings.json`,
  },
  {
    program: "copilot",
    scope: [],
    hasDashes: true,
    settings: (env) => `${env.COPILOT_HOME || `${home(env)}/.copilot`}/mcp-config.json`,
  },
];

export interface Change {
  /** Such as "WezTerm's module: write PATH". */
  summary: string;
  make(): void | Promise<void>;
}

/** A file that is ours alone. */
export interface ExtraFile {
  name: string;
  path: string;
  text: string;
}

interface Added {
  version: number;
  /** By path: a hash of what was written, and the folders that were made for it, innermost first. */
  files: Record<string, { hash: string; folders: string[] }>;
  /** By the settings that hold a server: the agent's program. */
  servers: Record<string, string>;
}

function recordOf(env: Environment): Document<Added> {
  return new Document(`${homeStateRoot(env)}/setup.json`, RECORD_VERSION, ({ files, servers }) => !!files && !!servers);
}

function readAdded(env: Environment): Added {
  return recordOf(env).read() ?? { version: RECORD_VERSION, files: {}, servers: {} };
}

function note(env: Environment, edit: (added: Added) => void): void {
  const added = readAdded(env);
  edit(added);
  privateFolder(homeStateRoot(env));
  recordOf(env).write(added);
}

function addFile(env: Environment, { path, text }: ExtraFile): void {
  const folders: string[] = [];
  for (let folder = dirname(path); !stat(folder); folder = dirname(folder)) folders.push(folder);
  try {
    Deno.mkdirSync(dirname(path), { recursive: true });
  } catch (error) {
    throw new Failure(`can't make ${dirname(path)}: ${systemReason(error)}`);
  }
  note(env, ({ files }) => files[path] = { hash: shortHash(text), folders });
  writeAtomically(path, text, 0o644);
}

function hasServer(settings: string): boolean {
  const text = readText(settings) ?? "";
  return HAS_SERVER.test(text) || attempt(() => JSON.parse(text).mcpServers["claude-wez"]) !== undefined;
}

async function runAgent(env: Environment, [program, ...args]: string[]): Promise<void> {
  const path = which(program, searchPath(env));
  if (!path) throw new Failure(`can't find ${program} on PATH`);
  const { code, stdout, stderr, timedOut } = await run(path, args, { env, timeout: MCP_TIMEOUT, detached: true });
  const said = timedOut ? `no answer within ${MCP_TIMEOUT / 1000} seconds` : (decode(stderr) + decode(stdout)).trim();
  if (code !== 0) throw new Failure(`${program} mcp ${args[1]} failed: ${said}`);
}

/** A file that is there already stays as it is, whatever it holds. */
export function additions(env: Environment, files: ExtraFile[]): Change[] {
  const writes = files.filter(({ path }) => !stat(path)).map((file): Change => ({
    summary: `${file.name}: write ${file.path}`,
    make: () => addFile(env, file),
  }));
  const clients = MCP_CLIENTS.filter(({ program, settings }) =>
    which(program, searchPath(env)) && !hasServer(settings(env))
  );
  const servers = clients.map(({ program, scope, hasDashes, settings }): Change => {
    const command = [
      program,
      "mcp",
      "add",
      ...scope,
      "claude-wez",
      ...hasDashes ? ["--"] : [],
      ...ownCommand(),
      "serve-mcp",
    ];
    return {
      summary: `the MCP server, whose tools read your panes and run commands in them: run ${quote(...command)}`,
      async make(): Promise<void> {
        await runAgent(env, command);
        note(env, ({ servers }) => servers[settings(env)] = program);
      },
    };
  });
  return [...writes, ...servers];
}

/** `kept` are the files that the user has edited since. `files` are today's, since an upgrade may have renewed one. */
export function removals(env: Environment, files: ExtraFile[]): { changes: Change[]; kept: string[] } {
  const added = readAdded(env);
  const changes: Change[] = [];
  const kept: string[] = [];
  for (const [path, { hash, folders }] of Object.entries(added.files).reverse()) {
    const text = readText(path);
    if (text === undefined) continue;
    const make = (): void => {
      Deno.removeSync(path);
      // This fails for a folder that holds anything else.
      for (const folder of folders) attempt(() => Deno.removeSync(folder));
      note(env, ({ files }) => delete files[path]);
    };
    const isOurs = shortHash(text) === hash || files.some((file) => file.path === path && file.text === text);
    if (isOurs) changes.push({ summary: `remove ${path}`, make });
    else kept.push(path);
  }
  for (const { program, scope, settings } of MCP_CLIENTS) {
    if (added.servers[settings(env)] !== program || !hasServer(settings(env))) continue;
    const command = [program, "mcp", "remove", ...scope, "claude-wez"];
    const make = async (): Promise<void> => {
      await runAgent(env, command);
      note(env, ({ servers }) => delete servers[settings(env)]);
    };
    changes.push({ summary: `run ${quote(...command)}`, make });
  }
  return { changes, kept };
}
