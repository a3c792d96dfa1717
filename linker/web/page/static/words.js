// Numbers and names, as people read them.

export const number = (value) => value.toLocaleString("en");

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export const percent = (share) => `${Math.round(100 * share)}%`;

export const localName = (iri) => iri.match(/[^/#:]+(?=[/#]*$)/)?.[0] ?? iri;

export function shorten(text, most) {
  const characters = Array.from(text.slice(0, 2 * most + 1));
  return characters.length > most
    ? `${characters
        .slice(0, most - 1)
        .join("")
        .trimEnd()}…`
    : text;
}
