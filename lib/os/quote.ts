/** Words as one command line that means the same in sh, bash, zsh and fish. Nothing else builds a command line. */
export function quote(...words: readonly string[]): string {
  return words.map((word) => {
    if (/^[\w/.,:@+-]+$/.test(word)) return word;
    // fish reads backslashes inside single quotes, so they go outside, as quotes do.
    return word.replace(/(['\\])|[^'\\]+/g, (part, special) => special ? `\\${part}` : `'${part}'`) || "''";
  }).join(" ");
}
