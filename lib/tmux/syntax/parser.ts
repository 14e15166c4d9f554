// From text or a command line to statements: lists of words, not yet checked against any command.
import { Failure } from "../../os/failure.ts";
import { Lexer, type Token } from "./lexer.ts";

/** How deep braces and `%if` may nest. */
const MAX_DEPTH = 100;

export interface Statement {
  /** A list among them was in braces. */
  words: (string | Statement[])[];
  line: number;
  /** An error skips the rest of its group, which is the commands of one line. */
  group: number;
}

/** What parsing needs from the server. */
export interface Surroundings {
  variable(name: string): string | undefined;
  assign(name: string, value: string, hidden: boolean): void;
  isTrue(format: string): Promise<boolean>;
}

/** Arguments that a shell has already split. An argument that ends in `;` ends a command, unless that is `\;`. */
export function splitArguments(args: Readonly<Statement["words"]>): Statement[] {
  const lists: Statement["words"][] = [[]];
  for (const arg of args) {
    if (typeof arg !== "string") lists.at(-1)!.push(arg);
    else if (arg.endsWith("\\;")) lists.at(-1)!.push(`${arg.slice(0, -2)};`);
    else if (!arg.endsWith(";")) lists.at(-1)!.push(arg);
    else {
      if (arg !== ";") lists.at(-1)!.push(arg.slice(0, -1));
      lists.push([]);
    }
  }
  if (lists.some(([name]) => Array.isArray(name))) throw new Failure("syntax error");
  return lists.filter((words) => words.length > 0).map((words) => ({ words, line: 0, group: 0 }));
}

export async function parseText(text: string, surroundings: Surroundings): Promise<Statement[]> {
  return await new Parser(new Lexer(text, (name) => surroundings.variable(name)), surroundings).all();
}

class Parser {
  #token: Token;
  #group = 0;

  constructor(readonly lexer: Lexer, readonly surroundings: Surroundings) {
    this.#token = lexer.next();
  }

  async all(): Promise<Statement[]> {
    const statements = await this.#statements(true, 0);
    this.#expect("end");
    return statements;
  }

  #advance(): Token {
    const token = this.#token;
    this.#token = this.lexer.next();
    return token;
  }

  #is(kind: Token["kind"], text?: string): boolean {
    return this.#token.kind === kind && (text === undefined || this.#token.text === text);
  }

  #expect(kind: Token["kind"], text?: string): string {
    return this.#is(kind, text) ? this.#advance().text : this.lexer.fail();
  }

  /** A branch that isn't `live` is read for its syntax alone. */
  async #statements(live: boolean, depth: number): Promise<Statement[]> {
    if (depth > MAX_DEPTH) this.lexer.fail(`commands are nested more than ${MAX_DEPTH} deep`);
    const statements: Statement[] = [];
    while (true) {
      if (this.#is("\n") || this.#is(";")) {
        if (this.#advance().kind === "\n") this.#group++;
      } else if (this.#is("directive", "%if")) {
        for (const statement of await this.#conditional(live, depth)) statements.push(statement);
      } else if (this.#is("directive", "%hidden")) {
        this.#advance();
        if (!this.#assignment(live, true)) this.lexer.fail();
      } else if (this.#is("word")) {
        this.#assignment(live, false);
        if (this.#is("word")) statements.push(await this.#command(live, depth));
      } else return live ? statements : [];
    }
  }

  #assignment(live: boolean, hidden: boolean): boolean {
    const match = this.#is("word") && this.#token.text.match(/^([A-Za-z_]\w*)=(.*)$/s);
    if (!match) return false;
    if (live) this.surroundings.assign(match[1], match[2], hidden);
    this.#advance();
    return true;
  }

  async #command(live: boolean, depth: number): Promise<Statement> {
    const group = this.#group;
    const words: Statement["words"] = [];
    while (this.#is("word") || this.#is("{")) {
      const token = this.#advance();
      if (token.kind === "word") words.push(token.text);
      else {
        words.push(await this.#statements(live, depth + 1));
        this.#expect("}");
      }
    }
    return { words, line: this.lexer.line, group };
  }

  async #conditional(live: boolean, depth: number): Promise<Statement[]> {
    let chosen: Statement[] | undefined;
    const branch = async (holds: boolean): Promise<void> => {
      const statements = await this.#statements(holds, depth + 1);
      if (holds) chosen = statements;
    };
    do {
      this.#advance();
      const condition = this.#expect("word");
      await branch(live && !chosen && await this.surroundings.isTrue(condition));
    } while (this.#is("directive", "%elif"));
    if (this.#is("directive", "%else")) {
      this.#advance();
      await branch(live && !chosen);
    }
    this.#expect("directive", "%endif");
    return chosen ?? [];
  }
}
