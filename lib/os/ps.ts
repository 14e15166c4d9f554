// macOS's process table, which is read with `ps` and `lsof`. Starting either takes tens of milliseconds, so each is asked
// once for all that may be wanted. Only flags that Linux's `ps` and `lsof` share are used, so that this runs there too.
import { decode, encode, rawByte } from "./bytes.ts";
import { Failure } from "./failure.ts";
import { invocationOf } from "./invocation.ts";
import { isMac, libc } from "./libc.ts";
import { which } from "./paths.ts";
import { type Process, processFrom, type ProcessSource } from "./process-source.ts";

const SYSTEM_FOLDERS = ["/bin", "/usr/bin", "/usr/sbin", "/sbin"];
/** The arguments come last, since `ps` cuts every other column short. */
const COLUMNS = ["pid", "state", "ppid", "pgid", "tty", "tpgid", "args"];
/** The files that give a process's directory and its executable. */
const PLACES = "cwd,txt";
const ROW = /^ *(\d+) +(\S+) +(\d+) +(\d+) +(\S+) +(-?\d+) *(.*)$/s;
const LSOF_ESCAPES: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", "\\": "\\" };

/** A process's files by what `lsof` calls them: `cwd`, `txt` for the executable, or a descriptor's number. */
type Files = Map<string, string>;

interface PsRow {
  process: Process;
  commandLine: string;
}

/** Both programs fail when a process that was named has gone, so only their output counts. */
function commandFor(name: string, args: string[]): Deno.Command {
  const program = which(name, SYSTEM_FOLDERS);
  if (!program) throw new Failure(`can't list processes: there is no ${name} in ${SYSTEM_FOLDERS.join(", ")}`);
  // In any other locale they garble what isn't ASCII, and the caller's variables could change their columns.
  const env = { LC_ALL: isMac ? "en_US.UTF-8" : "C.UTF-8" };
  return new Deno.Command(program, { args, env, clearEnv: true, stderr: "null" });
}

function ps(selection: string[]): Deno.Command {
  return commandFor("ps", ["-ww", ...selection, ...COLUMNS.flatMap((column) => ["-o", `${column}=`])]);
}

function lsof(selection: string[], descriptors: string): Deno.Command {
  return commandFor("lsof", ["-nPw", "-a", ...selection, "-d", descriptors, "-Ffn"]);
}

function rowsIn({ stdout }: Deno.CommandOutput): Map<number, PsRow> {
  const rows = new Map<number, PsRow>();
  for (const line of decode(stdout).split("\n")) {
    const fields = line.match(ROW);
    const process = fields && processFrom(Number(fields[1]), fields.slice(2, 7));
    if (process) rows.set(process.pid, { process, commandLine: fields[7].trimEnd() });
  }
  return rows;
}

/** `lsof` spells what isn't printable as C does. */
function unescaped(name: string): string {
  const text = name.replace(
    /\\(?:x([0-9a-f]{2})|([bfnrt\\]))/g,
    (_, hex, letter) => hex ? rawByte(parseInt(hex, 16)) : LSOF_ESCAPES[letter],
  );
  // Bytes that were spelled one by one may make a character together.
  return decode(encode(text));
}

function filesIn({ stdout }: Deno.CommandOutput): Map<number, Files> {
  const found = new Map<number, Files>();
  let files: Files = new Map();
  let descriptor = "";
  // Each line is a letter and a value: p for a process, then f and n for each of its files.
  for (const line of decode(stdout).split("\n")) {
    const value = line.slice(1);
    if (line[0] === "p") {
      files = new Map();
      found.set(Number(value), files);
    }
    if (line[0] === "f") descriptor = value;
    // macOS lists the libraries as `txt` too, after the executable.
    if (line[0] === "n" && !files.has(descriptor)) files.set(descriptor, unescaped(value));
  }
  return found;
}

/** Whether there is such a process, found without starting anything. */
function exists(pid: number): boolean {
  return pid > 0 && libc("getpgid")(pid) >= 0;
}

export class PsSource implements ProcessSource {
  #rows?: Map<number, PsRow>;
  readonly #places = new Map<number, Files>();
  readonly #descriptors = new Map<number, Files>();

  /** With `only`, nothing is asked about any other process. */
  constructor(readonly only?: number) {}

  #ps(): Deno.Command | undefined {
    if (this.only === undefined) return ps(["-A"]);
    return exists(this.only) ? ps(["-p", String(this.only)]) : undefined;
  }

  get #table(): Map<number, PsRow> {
    const output = this.#rows ? undefined : this.#ps()?.outputSync();
    return this.#rows ??= output ? rowsIn(output) : new Map();
  }

  async load(placesOf?: number): Promise<void> {
    const output = this.#rows ? undefined : await this.#ps()?.output();
    this.#rows ??= output && rowsIn(output);
    const command = placesOf === undefined ? undefined : this.#lsofFor(placesOf, this.#places, PLACES);
    if (command) filesIn(await command.output()).forEach((files, pid) => this.#places.set(pid, files));
  }

  /** Whoever asks about one pane's program tends to ask about the others', so all that are in front are read with it. */
  #lsofFor(pid: number, known: Map<number, Files>, descriptors: string): Deno.Command | undefined {
    if (known.has(pid) || !exists(pid)) return undefined;
    const inFront = this.only === undefined ? this.all().filter((each) => each.group === each.foreground) : [];
    const pids = [...new Set([pid, ...inFront.map((each) => each.pid)])].filter((each) => !known.has(each));
    for (const each of pids) known.set(each, new Map());
    return lsof(["-p", pids.join(",")], descriptors);
  }

  #filesOf(pid: number, known: Map<number, Files>, descriptors: string): Files {
    const command = this.#lsofFor(pid, known, descriptors);
    if (command) filesIn(command.outputSync()).forEach((files, each) => known.set(each, files));
    return known.get(pid) ?? new Map();
  }

  all(): Process[] {
    return Array.from(this.#table.values(), (row) => row.process);
  }

  find(pid: number): Process | undefined {
    return this.#table.get(pid)?.process;
  }

  /** `ps` joins the arguments with spaces, so its text serves only where the system keeps them from us, as for `sudo`. */
  arguments(pid: number): string[] {
    const row = this.#table.get(pid);
    if (!row) return [];
    // A program that sets its title leaves the rest of its arguments empty.
    return invocationOf(pid)?.argv.join("\0").replace(/\0+$/, "").split("\0") ?? row.commandLine.split(" ");
  }

  /** `ps` can't tell: what it calls the command is the first argument, which a program chooses for itself. */
  executable(pid: number): string | undefined {
    return this.#filesOf(pid, this.#places, PLACES).get("txt");
  }

  directory(pid: number): string | undefined {
    return this.#filesOf(pid, this.#places, PLACES).get("cwd");
  }

  openFiles(pid: number): Map<number, string> {
    return new Map(Array.from(this.#filesOf(pid, this.#descriptors, "0-255"), ([fd, path]) => [Number(fd), path]));
  }

  terminalOf(tty: string): string {
    return tty.replace(/^\/dev\//, "");
  }

  ownExecutables(beginnings: readonly string[]): string[] {
    const selection = ["-u", String(Deno.uid()), ...beginnings.flatMap((name) => ["-c", name])];
    return [...filesIn(lsof(selection, "txt").outputSync()).values()].flatMap((files) => files.get("txt") ?? []);
  }
}
