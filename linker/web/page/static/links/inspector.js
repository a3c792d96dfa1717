// The panel for one link: its entity, its rivals, why it won, and the ways to correct it.

import { button, fill, h, note } from "../dom.js";
import { entityCard, entityChoice, gist, iriLink } from "../kb/entity.js";
import { entity } from "../kb/lookup.js";
import { entitySearch } from "../kb/search.js";
import { percent } from "../words.js";
import { evidence } from "./evidence.js";
import { stateOf } from "./link.js";

const LONGEST_DESCRIPTION = 330;

export const isShortcut = (event) =>
  !(event.ctrlKey || event.metaKey || event.altKey || event.shiftKey || event.target.closest("input"));

/** `decide` gets an entity's IRI, null for NIL, or undefined to undo. `step` gets -1 or 1. */
export function inspector({ decide, step, close }) {
  const element = h("section", {
    class: "inspector card",
    "aria-label": "Selected link",
    tabindex: -1,
    onkeydown,
  });
  const rivals = h("div", { class: "stack" });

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

  const action = (name, key, choice, kind) =>
    button([name, h("kbd", { "aria-hidden": "true" }, key)], () => decide(choice), {
      class: kind,
      "aria-keyshortcuts": key,
    });

  function show(link, context) {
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
      context,
      link.entity ? linkedEntity(link) : null,
      !link.missed &&
        h(
          "div",
          { class: "row" },
          link.entity && !link.corrected ? action("Confirm", "y", link.entity, "primary") : null,
          (link.entity || !link.corrected) && action("No entity", "n", null),
          link.corrected && action("Undo", "u", undefined),
        ),
      rivals,
      entitySearch(
        link.entity ? "Link to another entity" : "Link to an entity",
        ({ iri }) => decide(iri),
        link.missed ? link.text : "",
      ),
    );
    showRanking(link);
    element.scrollTop = 0;
    if (hadFocus) element.focus({ preventScroll: true });
  }

  function showRanking(link) {
    const ranking = link.ranking ?? [];
    rivals.hidden = !ranking.length;
    if (!ranking.length) return fill(rivals);
    const won = ranking[0].entity === link.entity;
    fill(
      rivals,
      h(
        "h3",
        { class: "kicker" },
        ranking.length > 1 ? "Candidates: choose one to link it" : "The only candidate",
      ),
      h(
        "ol",
        { class: "choices", "aria-label": "Candidates" },
        ranking.map((rival) => candidate(rival, link)),
      ),
      h("h3", { class: "kicker" }, won ? "Why it won" : "Why the linker ranks another first"),
      evidence(ranking),
    );
  }

  function candidate({ entity: iri, label, confidence }, link) {
    const details = h("span", {}, "\u00a0");
    entity(iri)
      .then(gist, () => iri)
      .then((line) => fill(details, line));
    const item = entityChoice(
      label,
      details,
      () => decide(iri),
      h("span", { class: "share" }, percent(confidence)),
    );
    item.firstChild.ariaCurrent = iri === link.entity;
    return item;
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
