// The files that claude-wez keeps or reads. Checking changes none of them.
import { homeStateRoot } from "../../connection/turns.ts";
import { isInstancePath, stateRoot } from "../../mux/instance.ts";
import { stateDocument } from "../../mux/storage.ts";
import type { Client } from "../../os/client.ts";
import { attempt, Failure, systemReason } from "../../os/failure.ts";
import { dirname, namesIn, stat } from "../../os/paths.ts";
import { quote } from "../../os/quote.ts";
import { loadRegistry } from "../../agents/registry.ts";
import { Damaged } from "../../store/document.ts";
import { distrust } from "../../store/files.ts";
import { missingCalls, missingPath } from "../../tmux/queue/missing.ts";
import { configPath } from "../../config/paths.ts";
import { readConfig } from "../../config/config.ts";
import { type Finding, note, ok, problem } from "./finding.ts";

function checkWritable(root: string): Finding {
  let folder = root;
  while (!stat(folder)) folder = dirname(folder);
  let probe: string | undefined;
  try {
    Deno.writeTextFileSync(probe = Deno.makeTempFileSync({ dir: folder }), "probe");
    return ok(folder === root ? `${root} is private and writable` : `${root} will be made at first use`);
  } catch (error) {
    return problem(`can't write in ${folder}: ${systemReason(error)}`, "free some space, or make the folder writable");
  } finally {
    if (probe) attempt(() => Deno.removeSync(probe!));
  }
}

function checkFolder(path: string): Finding[] {
  const info = stat(path);
  const found = info && distrust(path, info);
  return found ? [problem(found.fault, found.mend)] : [];
}

function noteBindings(count: number): Finding[] {
  if (count === 0) return [];
  const kept = count === 1 ? "1 tmux key binding is kept, but does" : `${count} tmux key bindings are kept, but do`;
  return [note(`${kept} nothing: keys go to WezTerm`, "bind the keys that you need in WezTerm's own configuration")];
}

function checkInstance(path: string): Finding[] {
  try {
    const bindings = stateDocument(path).read()?.bindings ?? [];
    return [...checkFolder(path), ...noteBindings(bindings.length)];
  } catch (error) {
    if (error instanceof Damaged) return [note(error.message, "none needed: the next tmux call rebuilds it")];
    if (!(error instanceof Failure)) throw error;
    return [problem(error.message, "run the installer of the newer claude-wez, or restart WezTerm")];
  }
}

export function checkState({ env }: Client): Finding[] {
  return [...new Set([stateRoot(env), homeStateRoot(env)])].flatMap((root) => {
    const faults = checkFolder(root);
    if (faults.length > 0) return faults;
    const instances = namesIn(root).map((name) => `${root}/${name}`).filter(isInstancePath);
    return [checkWritable(root), ...instances.flatMap(checkInstance), ...checkFolder(`${root}/relay`)];
  });
}

export function checkRegistry({ env }: Client): Finding[] {
  try {
    const { kinds, path, warnings } = loadRegistry(env);
    const names = kinds.map(({ name }) => name).sort().join(", ");
    return [ok(`${names} (${path ?? "built in"})`), ...warnings.map((warning) => note(warning, "edit that file"))];
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return [problem(error.message, "edit that file, or remove it to use the built-in agents")];
  }
}

export function checkConfig({ env }: Client): Finding[] {
  const { config, faults } = readConfig(env);
  if (faults.length > 0) {
    return faults.map((fault) => problem(fault, "correct that; until then the last good setting applies"));
  }
  return [
    ok(`teams use the ${config.team.layout} layout (${stat(configPath(env)) ? configPath(env) : "no config.toml"})`),
  ];
}

export function checkUnsupported({ env }: Client): Finding[] {
  const calls = missingCalls(stateRoot(env));
  if (calls.length === 0) return [ok("no tmux call has asked for something that is missing")];
  const mend = `if a tool misbehaves, these may be why: upgrade claude-wez. To forget them: rm ${
    quote(missingPath(stateRoot(env)))
  }`;
  return calls.map(({ message, count, last }, i) =>
    note(
      `${message} (${count === 1 ? "once" : `${count} times`}, last at ${last})`,
      i === calls.length - 1 ? mend : undefined,
    )
  );
}
