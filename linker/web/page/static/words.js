// Numbers and names, as people read them.

export const number = (value) => value.toLocaleString("en");

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export const percent = (share) => (share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

export const localName = (iri) => iri.match(/[^/#:]+(?=[/#]*$)/)?.[0] ?? iri;

export const firstWords = (text, most) =>
  text.length > most ? `${text.slice(0, most).replace(/\s+\S{0,20}$/, "")} …` : text;

export const lastWords = (text, most) =>
  text.length > most ? `… ${text.slice(-most).replace(/^\S{0,20}\s+/, "")}` : text;

export function shorten(text, most) {
  const characters = Array.from(text.slice(0, 2 * most + 1));
  return characters.length > most
    ? `${characters
        .slice(0, most - 1)
        .join("")
        .trimEnd()}…`
    : text;
}
