// Finds the ids of sessions, windows and panes in a tool's arguments and in its answer.

/** Arguments that are the user's own words, in which `$1` or `%3` is no id. */
const FREE_TEXT = new Set(["args", "command", "directory", "keys", "message", "name", "text"]);
/** The fields of answers that hold an id. */
const ID_FIELDS = new Set(["id", "pane", "paneId", "windowId", "sessionId"]);
const ID = /[$@%]\d+/g;

/** Every string in some JSON data, with the name of the field that holds it. */
function stringsIn(value: unknown, field: string = ""): { field: string; text: string }[] {
  if (typeof value === "string") return [{ field, text: value }];
  if (Array.isArray(value)) return value.flatMap((item) => stringsIn(item, field));
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([name, item]) => stringsIn(item, name));
}

/** An id may be part of a longer target, such as `$1:0.1`. */
export function idsInArguments(args: unknown): string[] {
  return stringsIn(args).filter(({ field }) => !FREE_TEXT.has(field)).flatMap(({ text }) => text.match(ID) ?? []);
}

export function idsInAnswer(data: unknown): string[] {
  return stringsIn(data).filter(({ field }) => ID_FIELDS.has(field)).flatMap(({ text }) => text.match(ID) ?? []);
}
