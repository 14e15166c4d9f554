// The `e` modifier, with C's doubles.

const MAX_PRECISION = 100;

const OPERATORS = new Map<string, (a: number, b: number) => number | boolean>([
  ["+", (a, b) => a + b],
  ["-", (a, b) => a - b],
  ["*", (a, b) => a * b],
  ["/", (a, b) => a / b],
  ["%", (a, b) => a % b],
  ["m", (a, b) => a % b],
  ["==", (a, b) => Math.abs(a - b) < 1e-9],
  ["!=", (a, b) => Math.abs(a - b) > 1e-9],
  [">", (a, b) => a > b],
  ["<", (a, b) => a < b],
  [">=", (a, b) => a >= b],
  ["<=", (a, b) => a <= b],
]);

/** As strtod reads all of a text. */
export function readDouble(text: string): number | undefined {
  const [, sign, digits] = text.match(/^\s*([+-]?)(0x[0-9a-f]+|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|inf(?:inity)?)$/i) ??
    [];
  if (digits === undefined) return text === "" ? 0 : undefined;
  return (sign === "-" ? -1 : 1) * (/^i/i.test(digits) ? Infinity : Number(digits));
}

/** A cast to a 64-bit integer, which gives the lowest one for whatever doesn't fit. */
function whole(value: number): number {
  return Math.abs(value) < 2 ** 63 ? Math.trunc(value) + 0 : -(2 ** 63);
}

/** As printf's `%.*f`, which rounds an exact half to even where `toFixed` rounds it up. */
function fixed(value: number, precision: number): string {
  if (Number.isNaN(value)) return "-nan";
  const sign = value < 0 || Object.is(value, -0) ? "-" : "";
  const size = Math.abs(value);
  if (size === Infinity) return `${sign}inf`;
  if (size >= 1e21) return sign + BigInt(size) + (0).toFixed(precision).slice(1);
  const [, down, rest] = size.toFixed(MAX_PRECISION).match(new RegExp(`^(\\d+\\.\\d{${precision}})(\\d*)$`))!;
  const kept = down.replace(/\.$/, "");
  return sign + (/^50*$/.test(rest) && /[02468]$/.test(kept) ? kept : size.toFixed(precision));
}

/** Empty if anything is wrong with the expression, as in tmux. */
export function calculate([operator, flags = "", digits]: string[], left: string, right: string): string {
  const operate = OPERATORS.get(operator);
  const [a, b] = [readDouble(left), readDouble(right)];
  if (!operate || a === undefined || b === undefined || (digits !== undefined && !/^[+-]?\d+$/.test(digits))) return "";
  const isFloat = flags.includes("f");
  const asked = digits === undefined ? isFloat ? 2 : 0 : Number(digits);
  const result = isFloat ? Number(operate(a, b)) : whole(Number(operate(whole(a), whole(b))));
  return fixed(result, asked < 0 ? 6 : Math.min(asked, MAX_PRECISION));
}
