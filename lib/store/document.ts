import { attempt, Failure, systemReason } from "../os/failure.ts";
import { writeAtomically } from "./files.ts";

/** A file that isn't the document that it should be. */
export class Damaged extends Failure {}

/** A JSON file with a format version, written whole and only when it has changed. */
export class Document<T extends { version: number }> {
  #text?: string;

  constructor(
    readonly path: string,
    readonly version: number,
    readonly isValid: (value: T) => boolean,
    readonly writeFile: (path: string, text: string) => void = writeAtomically,
  ) {}

  /** Undefined if there is no file. A file of a newer format is refused, and left alone. */
  read(): T | undefined {
    let text: string;
    try {
      text = Deno.readTextFileSync(this.path);
    } catch (error) {
      if (error instanceof Deno.errors.NotFound) return undefined;
      throw new Failure(`can't read ${this.path}: ${systemReason(error)}`);
    }
    const value: T | undefined = attempt(() => JSON.parse(text));
    if (typeof value?.version === "number" && value.version > this.version) {
      throw new Failure(
        `${this.path} has format version ${value.version}, newer than this program's ${this.version}; ` +
          "upgrade claude-wez",
      );
    }
    if (value?.version !== this.version || !attempt(() => this.isValid(value))) {
      throw new Damaged(`${this.path} is damaged`);
    }
    this.#text = text;
    return value;
  }

  /** Says whether the file has changed. */
  write(value: T): boolean {
    const text = JSON.stringify(value);
    if (text === this.#text) return false;
    this.writeFile(this.path, text);
    this.#text = text;
    return true;
  }
}
