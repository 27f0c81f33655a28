// Recipes hold linear colours. People see and type sRGB.

export function toHex(linear) {
  const encode = (value) => (value <= 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055);
  return `#${linear
    .map((value) =>
      Math.round(encode(value) * 255)
        .toString(16)
        .padStart(2, "0"),
    )
    .join("")}`;
}

/** Reads `#rrggbb` or `#rgb`, with or without the `#`. Anything else gives null. */
export function fromHex(text) {
  const digits = /^#?([\da-f]{3}|[\da-f]{6})$/i.exec(text.trim())?.[1];
  if (!digits) return null;
  const decode = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const pairs = (digits.length === 3 ? digits.replaceAll(/./g, "$&$&") : digits).match(/../g);
  return pairs.map((pair) => Number(decode(parseInt(pair, 16) / 255).toFixed(4)));
}
