// How tmux prints text that holds control characters.

const NAMED: Record<string, string> = {
  "\x07": "a",
  "\b": "b",
  "\t": "t",
  "\n": "n",
  "\v": "v",
  "\f": "f",
  "\r": "r",
  "\\": "\\",
};

/** Control characters, and bytes that aren't UTF-8, as C escapes. */
export function visible(text: string): string {
  return text.replace(/[\0-\x1f\\\x7f\udc80-\udcff]/gu, (character, at) => {
    if (character === "\0" && !/[0-7]/.test(text[at + 1] ?? "")) return "\\0";
    return `\\${NAMED[character] ?? (character.charCodeAt(0) & 0xff).toString(8).padStart(3, "0")}`;
  });
}

/** A word as tmux's own parser would need it. */
export function escapeWord(word: string): string {
  if (word === "") return "''";
  if (/^[#';${}%"~]$/.test(word)) return `\\${word}`;
  const escaped = visible(word);
  if (/[ #';${}%]/.test(word)) return `"${escaped.replace(/"|^~|\$(?=[A-Za-z_{])/g, "\\$&")}"`;
  return word.includes('"') ? `'${escaped}'` : escaped.replace(/^~/, "\\~");
}
