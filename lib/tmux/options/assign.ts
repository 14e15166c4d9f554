// Checking a new value against its option's type.
import type { OptionValue } from "../../mux/model/state.ts";
import { Failure } from "../../os/failure.ts";
import { matchesGlob } from "../../os/text.ts";
import { parseColour, parseStyle } from "../style/colours.ts";
import { formatKey, parseKey } from "../syntax/keys.ts";
import { readNumber } from "../syntax/numbers.ts";
import { defaultOf, definitionOf, inherited, isUsableShell, type Named, type OptionScope } from "./lookup.ts";
import type { Option } from "./table.ts";

/** What a scope itself has for an option. At the global level that includes the default. */
export function ownValue({ own, parents, env }: OptionScope, name: string): OptionValue | undefined {
  return own[name] ?? (parents.length === 0 ? defaultOf(env, name) : undefined);
}

export function assign(scope: OptionScope, { name, index }: Named, value: string | undefined, append: boolean): void {
  const option = definitionOf(name);
  if (value === undefined && option?.type !== "flag" && option?.type !== "choice") throw new Failure("empty value");
  const old = ownValue(scope, name);
  if (option?.separators !== undefined) {
    const items: Record<number, string> = append || index !== undefined ? { ...old as Record<number, string> } : {};
    const start = append && index !== undefined && option.type !== "command" ? items[index] ?? "" : "";
    if (index !== undefined) items[index] = checked(name, option, start + value);
    else {
      const parts = option.separators ? value!.split(new RegExp(`[${option.separators}]`)) : [value!];
      let free = 0;
      for (const part of parts.filter(Boolean)) {
        while (free in items) free++;
        items[free] = checked(name, option, part);
      }
    }
    scope.own[name] = items;
  } else if (!option || option.type === "text" || option.type === "style") {
    const joined = append && old !== undefined ? old + (option?.type === "style" ? "," : "") + value : value!;
    scope.own[name] = option ? checked(name, option, joined) : joined;
  } else if (value === undefined || (value === "" && option.type === "flag")) {
    const choices = option.choices ?? ["off", "on"];
    const at = choices.indexOf(inherited(scope, name) as string);
    scope.own[name] = choices[at < 2 ? 1 - at : at];
  } else scope.own[name] = checked(name, option, value);
}

export function unassign(scope: OptionScope, { name, index }: Named): void {
  const old = ownValue(scope, name);
  if (index === undefined || old === undefined) return void delete scope.own[name];
  const { [index]: _removed, ...rest } = old as Record<number, string>;
  scope.own[name] = rest;
}

/** The value as tmux would print it back. */
function checked(name: string, option: Option, value: string): string {
  const refuse = (reason: string): never => {
    throw new Failure(`${reason}: ${value}`);
  };
  switch (option.type) {
    case "text":
      if (name === "default-shell" && !isUsableShell(value)) refuse("not a suitable shell");
      return option.pattern && !matchesGlob(option.pattern, value) ? refuse("value is invalid") : value;
    case "command":
      return value;
    case "style":
      return value.includes("#{") || parseStyle(value) ? value : refuse("invalid style");
    case "number": {
      const number = readNumber(value, ...option.range!);
      return typeof number === "string" ? refuse(`value is ${number}`) : `${number}`;
    }
    case "flag":
      return /^(1|on|yes)$/i.test(value) ? "on" : /^(0|off|no)$/i.test(value) ? "off" : refuse("bad value");
    case "choice":
      return option.choices!.includes(value) ? value : refuse("unknown value");
    case "colour":
      return parseColour(value) ?? refuse("bad colour");
    case "key": {
      const key = parseKey(value);
      return key ? formatKey(key) : /^none$/i.test(value) ? "None" : /^any$/i.test(value) ? "Any" : refuse("bad key");
    }
  }
}
