// Deno's code cache holds only what V8 compiled before the program ran, so every tmux call would compile each function
// that it enters. V8 compiles a function in parentheses at once, and the cache then has it. Doing so for all functions
// costs as much in loading as it saves, so it is done for those that most calls run.
import { type FunctionDeclaration, type Node, parse, type VariableDeclarator } from "npm:acorn@8.19.2";
import { simple } from "npm:acorn-walk@8.3.5";

/** A minifier drops needless parentheses, but keeps a call of a global. */
const MARK = "__eager__(";

export interface Declaration {
  /** Without the number that the bundler adds to tell namesakes apart, which any edit may change. */
  name: string;
  node: Node;
}

/** The functions and variables at the top of a bundle that isn't minified. */
export function declarationsOf(bundle: string): Declaration[] {
  const { body } = parse(bundle, { ecmaVersion: "latest", sourceType: "module" });
  return body.flatMap((statement) => {
    if (statement.type === "VariableDeclaration") return statement.declarations.flatMap(named);
    return statement.type === "FunctionDeclaration" ? named(statement) : [];
  });
}

function named(node: FunctionDeclaration | VariableDeclarator): Declaration[] {
  // A table, such as the formats', is mostly functions that any one call doesn't run.
  const isTable = node.type === "VariableDeclarator" && node.init?.type === "ObjectExpression";
  return node.id.type === "Identifier" && !isTable ? [{ name: node.id.name.replace(/\d+$/, ""), node }] : [];
}

/** Marks the named functions, and the arrow functions within the named declarations. `finishEager` has to follow. */
export function markEager(bundle: string, names: readonly string[]): string {
  let [hoisted, rest, done] = ["", "", 0];
  for (const { node } of declarationsOf(bundle).filter(({ name }) => names.includes(name))) {
    const marked = withMarkedArrows(bundle, node);
    rest += bundle.slice(done, node.start);
    done = node.end;
    // Only an expression can be in parentheses. It moves to the top, since a declaration can be called from above.
    if (node.type === "FunctionDeclaration") {
      hoisted += marked.replace(/^(.*?)([\w$]+)\((.*)$/s, (_, kind, name, tail) => {
        return `var ${name} = ${MARK}${kind}(${tail});\n`;
      });
    } else rest += marked;
  }
  return hoisted + rest + bundle.slice(done);
}

function withMarkedArrows(bundle: string, node: Node): string {
  const inserts: [number, string][] = [];
  simple(node, { ArrowFunctionExpression: ({ start, end }) => inserts.push([start, MARK], [end, ")"]) });
  let [text, done] = ["", node.start];
  for (const [at, insert] of inserts.sort(([a], [b]) => a - b)) {
    text += bundle.slice(done, at) + insert;
    done = at;
  }
  return text + bundle.slice(done, node.end);
}

/** Turns the marks into parentheses, after minifying. */
export function finishEager(minified: string): string {
  return minified.replaceAll(MARK, "(");
}
