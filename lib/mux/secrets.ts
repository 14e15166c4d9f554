// Keeps inherited values out of the instance's files. Where a stored text holds one, the file gets a marker, and the value
// is kept in the system's memory, where every later caller finds it.
import type { Environment } from "../os/client.ts";
import { attempt } from "../os/failure.ts";
import { inheritedValues } from "../os/inherited.ts";
import { freeMemory, keepInMemory, readMemory, type Segment } from "../os/memory.ts";
import { readText, stat } from "../os/paths.ts";
import type { Spelling } from "../store/document.ts";
import { writeAtomically } from "../store/files.ts";

/** These say who and where the user is, which the instance's own path shows too. */
const PUBLIC = /^(USER|LOGNAME|HOSTNAME|LANG|LC_\w+|TERM|TERM_PROGRAM\w*|COLORTERM|__CF\w+|XPC_\w+)$/;

type Secret = [name: string, value: string];

function segmentOf(instancePath: string): Segment | undefined {
  const text = readText(`${instancePath}/secrets`);
  return text === undefined ? undefined : attempt(() => JSON.parse(text));
}

/** For an instance whose WezTerm has ended. */
export function forgetSecrets(instancePath: string): void {
  const segment = segmentOf(instancePath);
  if (segment) freeMemory(segment);
}

/** Use it under the instance's lock. */
export class Secrets implements Spelling {
  readonly #path: string;
  readonly #env: Environment;
  readonly #inherited: Secret[];
  #segment?: Segment;
  /** A marker holds its secret's position in this list, so the list only ever grows. */
  readonly #kept: Secret[];

  constructor(instancePath: string, env: Environment) {
    this.#path = instancePath;
    this.#env = env;
    this.#inherited = inheritedValues(env);
    this.#segment = segmentOf(instancePath);
    this.#kept = JSON.parse((this.#segment && readMemory(this.#segment)) ?? "[]");
  }

  /** The secrets that a text holds. `spell` gives a value as the text would have it. */
  #within(text: string, spell: (value: string) => string = (value) => value): Secret[] {
    const isPath = (value: string): boolean => value.startsWith("/") && stat(value) !== undefined;
    return [...this.#kept, ...this.#inherited]
      .filter(([name, value]) => text.includes(spell(value)) && !PUBLIC.test(name) && !isPath(value))
      .sort(([, a], [, b]) => b.length - a.length);
  }

  hide(text: string, secrets: Secret[] = this.#within(text)): string {
    const secret = secrets.find(([, value]) => text.includes(value));
    if (!secret) return text;
    const marker = this.#markerOf(secret);
    return text.split(secret[1]).map((part) => this.hide(part, secrets)).join(marker);
  }

  /** If the memory was lost, a value is taken from the caller's own variable of the same name. */
  reveal(text: string): string {
    const label = this.#segment?.label;
    if (label === undefined || !text.includes(label)) return text;
    return text.replace(new RegExp(`<${label}:(\\d+):([^>]*)>`, "g"), (_, position, name) => {
      const [keptName, value] = this.#kept[Number(position)] ?? [];
      return (keptName?.replaceAll(">", "") === name ? value : this.#env[name]) ?? "";
    });
  }

  stringify(value: unknown): string {
    const plain = JSON.stringify(value);
    const secrets = this.#within(plain, (secret) => JSON.stringify(secret).slice(1, -1));
    if (secrets.length === 0) return plain;
    return JSON.stringify(value, (_key, each) => typeof each === "string" ? this.hide(each, secrets) : each);
  }

  parse(text: string): unknown {
    if (!this.#segment) return JSON.parse(text);
    return JSON.parse(text, (_key, each) => typeof each === "string" ? this.reveal(each) : each);
  }

  #markerOf(secret: Secret): string {
    const isSame = ([, value]: Secret): boolean => value === secret[1];
    if (!this.#kept.some(isSame)) this.#keep(secret);
    const position = this.#kept.findIndex(isSame);
    return `<${this.#segment!.label}:${position}:${this.#kept[position][0].replaceAll(">", "")}>`;
  }

  #keep(secret: Secret): void {
    const label = this.#segment?.label ?? `inherited-${crypto.randomUUID()}`;
    // Where the system allows no shared memory, later callers are left with their own variables.
    const segment = keepInMemory(label, JSON.stringify([...this.#kept, secret])) ?? this.#segment ?? { id: -1, label };
    writeAtomically(`${this.#path}/secrets`, JSON.stringify(segment));
    if (this.#segment && this.#segment !== segment) freeMemory(this.#segment);
    this.#segment = segment;
    this.#kept.push(secret);
  }
}
