// An agent's text is someone else's. These make it fit to show.

const LONGEST_NAME = 64;
const LONGEST_LINE = 200;

/** Control characters as their pictures, so that text can't end a paste, press a key or drive a terminal. */
export function harmless(text: string): string {
  return text.toWellFormed().replace(/\r\n?|[\x85\u2028\u2029]/g, "\n").replace(/[^\P{Cc}\n\t]/gu, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(0x2400 + code) : code === 0x7f ? "\u2421" : "\ufffd";
  });
}

/** The same, on one line. */
export function harmlessLine(text: string): string {
  return harmless(text).replace(/[\n\t]/g, " ");
}

/** At most so many characters of a text, which does nothing but show. It is never cut inside an emoji. */
export function startOfText(text: string, longest: number): string {
  // A character is seldom longer than this.
  const safe = harmless(text.slice(0, 16 * longest)).replace(/\p{Bidi_Control}/gu, "");
  if (safe.length <= longest) return safe;
  if (/^[\n -~]*$/.test(safe.slice(0, longest + 1))) return safe.slice(0, longest);
  return Iterator.from(new Intl.Segmenter().segment(safe)).take(longest).map(({ segment }) => segment).toArray().join(
    "",
  );
}

/** The same on one line, with an ellipsis if it was cut. */
export function shown(text: string, longest: number = LONGEST_NAME): string {
  const [start, more] = [longest, longest + 1].map((count) => startOfText(text, count));
  return harmlessLine(start === more ? start : `${start}…`);
}

/** Text of several lines, as the start of one. */
export function firstWords(text: string): string {
  return shown(text.replace(/\s+/g, " ").trim(), LONGEST_LINE);
}

const SECRET_NAME = String
  .raw`[\w.-]{0,40}(?:key|token|secret|passw(?:or)?d|passphrase|pass|pwd|credential|auth|cookie)s?`;
const VALUE = String.raw`"[^"]*"?|'[^']*'?|[^\s"'&;\`]+`;
/** Each matches what looks like a key or a password. Its first group is the part before that, which stays. */
const SECRETS = [
  /()-----BEGIN [A-Z ]*PRIVATE KEY[^]*/g,
  /(\b(?:authorization|cookie)["']?: *["']?(?:(?:bearer|basic|token) +)?)[^"'`\n]+/gi,
  /(\bbearer +)[\w.~+/=-]{8,}/gi,
  new RegExp(String.raw`(\b${SECRET_NAME}(?:[_-][\w-]{1,20})?["']? *[=:] *)(?:${VALUE})`, "gi"),
  new RegExp(String.raw`(\s--?${SECRET_NAME} +|\b(?:password|passphrase) is:? +)(?:${VALUE})`, "gi"),
  /(:\/\/[^\s/:@]*:)[^\s/]+(?=@)/g,
  /(\s(?:-u|--user) *["']?[^\s:]+:)[^\s"'`]+/g,
  new RegExp(String.raw`(\b(?:mysql\w*|mariadb|sshpass|docker login)\b[^|;&]{0,200}? -p *)(?:${VALUE})`, "g"),
  /()\b(?:[sprw]k[-_]|gh[opsur]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|AKIA|ASIA|AIza|eyJ)[\w.-]{10,}/g,
  // A long run of letters and digits, mixed as no word or path is.
  /()(?<![A-Za-z\d])(?=[A-Za-z]*\d+[A-Za-z]+\d)[A-Za-z\d]{24,}/g,
];

/** Text for a notification, which a locked screen shows. */
export function masked(text: string): string {
  return SECRETS.reduce((rest, pattern) => rest.replace(pattern, "$1•••"), text);
}
