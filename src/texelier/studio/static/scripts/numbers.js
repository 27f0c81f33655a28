// Numbers and lengths as people type and read them. Recipes hold metres.

export const METRES = { m: 1, cm: 0.01, mm: 0.001, in: 0.0254, ft: 0.3048 };
const [SHORTEST_TILE, LONGEST_TILE] = [0.001, 1000];

/** Without the noise that arithmetic leaves in the last digits. */
export const rounded = (value, digits = 12) => Number(value.toPrecision(digits));

/** Takes a decimal comma. "1,000" is a thousand if the number must be whole, and otherwise too unclear. */
export function readNumber(text, isWhole = false) {
  const isGrouped = /^[-+]?[1-9]\d{0,2}([, ]\d{3})+$/.test(text);
  if (isWhole && isGrouped) return Number(text.replaceAll(/[, ]/g, ""));
  const form = isWhole ? /^[-+]?\d+$/ : /^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i;
  return form.test(text) && !isGrouped ? Number(text.replace(",", ".")) : NaN;
}

const splitUnit = (text) => /^(.*?)\s*(mm|cm|m|ft|in)?$/.exec(text.trim().toLowerCase()).slice(1);

/** A bare number counts in `usualUnit`. */
export function readLength(text, usualUnit) {
  const [number, unit = usualUnit] = splitUnit(text);
  return rounded(readNumber(number) * METRES[unit]);
}

export const unitFor = (metres) => (metres >= 1 ? "m" : metres >= 0.1 ? "cm" : "mm");
export const writeLength = (metres, unit = unitFor(metres)) => `${rounded(metres / METRES[unit], 4)} ${unit}`;

/** One length or two, as a recipe holds them. In `6x1.5m` the unit holds for both. */
export function readTile(text) {
  const parts = text.split(/[x×]/i);
  const sides = parts.map((part) => readLength(part, splitUnit(parts.at(-1))[1] ?? "m"));
  if (sides.length > 2 || sides.some(Number.isNaN))
    throw new Error("Must be a size such as 2m, 6x1.5m or 4ft.");
  if (sides.some((side) => side < SHORTEST_TILE || side > LONGEST_TILE))
    throw new Error(`Must be from ${writeLength(SHORTEST_TILE)} to ${writeLength(LONGEST_TILE)} a side.`);
  return `${[...new Set(sides)].join("x")}m`;
}

export const writeTile = ([across, down]) =>
  across === down ? writeLength(across) : `${rounded(across, 3)} × ${rounded(down, 3)} m`;
