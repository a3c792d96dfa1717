// The panel for one link: its entity, its rivals, why it won, and the ways to correct it.

import { button, fill, h, note } from "../dom.js";
import { entityCard, iriLink } from "../kb/entity.js";
import { entity } from "../kb/lookup.js";
import { entitySearch } from "../kb/search.js";
import { number, percent } from "../words.js";
import { stateOf } from "./link.js";
import { ranking } from "./ranking.js";

const LONGEST_DESCRIPTION = 260;

export const isShortcut = (event) =>
  !(
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    event.shiftKey ||
    event.target.closest("input:not([type=checkbox])")
  );

/**
 * `decide` gets the `entity` (an IRI, null for NIL, or undefined to undo) and the `times` that it is meant for.
 * `step` gets -1 or 1.
 */
export function inspector({ decide, step, close, repeatsByDefault = false }) {
  const element = h("section", {
    class: "inspector card",
    "aria-label": "Selected link",
    tabindex: -1,
    onkeydown,
  });
  const rivals = h("div", { class: "stack" });
  const repeats = h("input", { type: "checkbox" });
  let places = 1;

  const choose = (entity) => decide({ entity, times: repeats.checked ? places : 1 });

  function onkeydown(event) {
    if (!isShortcut(event)) return;
    const control = [...element.querySelectorAll("[aria-keyshortcuts]")].find(
      (control) => control.ariaKeyShortcuts === event.key,
    );
    if (!control) return;
    event.preventDefault();
    // A held key may step through links, but must not decide on them unseen.
    if (!event.repeat || event.key.startsWith("Arrow")) control.click();
  }

  const icon = (sign, name, key, action) =>
    button(sign, action, { class: "icon", "aria-label": name, title: name, "aria-keyshortcuts": key });

  const action = (name, key, onclick, kind) =>
    button([name, h("kbd", { "aria-hidden": "true" }, key)], onclick, {
      class: kind,
      "aria-keyshortcuts": key,
    });

  function show(link, context, times = 1) {
    places = times;
    repeats.checked = repeatsByDefault;
    const hadFocus = element.contains(document.activeElement);
    element.classList.toggle("empty", !link);
    if (!link) return fill(element, context);
    fill(
      element,
      h(
        "header",
        { class: "row" },
        h(
          "h2",
          { class: "grow" },
          h("q", { dir: "auto" }, link.text),
          " ",
          h("mark", { class: stateOf(link) }, standing(link)),
        ),
        !link.missed && icon("‹", "Previous link", "ArrowLeft", () => step(-1)),
        !link.missed && icon("›", "Next link", "ArrowRight", () => step(1)),
        close && icon("×", "Close", "Escape", close),
      ),
      !link.missed &&
        h(
          "div",
          { class: "row" },
          link.entity && !link.corrected
            ? action("Confirm", "y", () => choose(link.entity), "primary")
            : null,
          (link.entity || !link.corrected) && action("No entity", "n", () => choose(null)),
          action("Search", "s", () => element.querySelector("[type=search]").focus()),
          link.corrected && action("Undo", "u", () => choose(undefined)),
        ),
      times > 1 &&
        h("label", { class: "option" }, repeats, `In all ${number(times)} places with this name and link`),
      context,
      link.entity ? linkedEntity(link) : null,
      rivals,
      entitySearch(
        link.entity ? "Link to another entity" : "Link to an entity",
        ({ iri }) => choose(iri),
        link.missed ? link.text : "",
      ),
    );
    showRanking(link);
    element.scrollTop = 0;
    if (hadFocus) element.focus({ preventScroll: true });
  }

  function showRanking(link) {
    rivals.hidden = !link.ranking?.length;
    fill(rivals, !rivals.hidden && ranking(link, choose));
  }

  return { element, show, showRanking };
}

function standing(link) {
  if (link.missed) return "new mention";
  if (link.corrected) return link.entity ? "set by you" : "no entity, set by you";
  return link.entity ? percent(link.confidence) : "no entity";
}

function linkedEntity(link) {
  const card = h("div", {}, h("div", { class: "entity" }, h("h3", {}, link.label), iriLink(link.entity)));
  entity(link.entity).then(
    (found) => fill(card, entityCard(found, LONGEST_DESCRIPTION)),
    (error) => card.append(note(error.message)),
  );
  return card;
}
