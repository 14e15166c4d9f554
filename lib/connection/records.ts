// tmux's listings as objects. The separators are random, so no name or title can hold one.
import type { Connection } from "./connection.ts";

const [FIELD, END] = [`<${crypto.randomUUID()}>`, `<${crypto.randomUUID()}>`];

/** Each field's format variable, and how to read its text. */
export type Shape<T> = { [Name in keyof T]: [variable: string, read: (text: string) => T[Name]] };

export function isSet(text: string): boolean {
  return text !== "" && text !== "0";
}

export function formatOf<T>(shape: Shape<T>): string {
  return Object.values<Shape<T>[keyof T]>(shape).map(([variable]) => `#{${variable}}`).join(FIELD) + END;
}

/** The records at the start of some output, and what follows them. */
export function parseRecords<T>(shape: Shape<T>, output: string): { records: T[]; rest: string } {
  const lines = output.split(`${END}\n`);
  const rest = lines.pop()!;
  const records = lines.map((line) => {
    const texts = line.split(FIELD);
    const fields = Object.entries<Shape<T>[keyof T]>(shape).map(([name, [, read]], i) => [name, read(texts[i])]);
    return Object.fromEntries(fields) as T;
  });
  return { records, rest };
}

/** Runs a command that takes `-F`. */
export async function query<T>(connection: Connection, shape: Shape<T>, ...words: string[]): Promise<T[]> {
  return parseRecords(shape, await connection.run(...words, "-F", formatOf(shape))).records;
}
