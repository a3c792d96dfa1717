// Building elements. A string always becomes a text node, so nothing from a document or a KB is read as markup.

function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export const h = (tag, attributes = {}, ...children) =>
  furnish(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replaces an element's children. False and null are left out, so that `condition && child` works. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, label);

export const note = (...children) => h("p", { class: "muted" }, children);

export const title = (text) => h("h1", { tabindex: -1 }, text);

export function form(attributes, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  const onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) onsubmit(event);
  };
  return h("form", { onsubmit, onkeydown, ...attributes }, children);
}

export function grid(label, headings, rows) {
  const head = h(
    "tr",
    {},
    headings.map((heading) => h("th", { scope: "col" }, heading)),
  );
  const body = rows.map((cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h("td", { dir: "auto" }, cell)),
    ),
  );
  const table = h("table", {}, h("thead", {}, head), h("tbody", {}, body));
  return h("div", { class: "grid", role: "region", "aria-label": label, tabindex: 0 }, table);
}

export function bar(share, kind = "") {
  const filled = h("span", { class: kind });
  filled.style.width = `${Math.round(100 * share)}%`;
  return h("span", { class: "bar", "aria-hidden": "true" }, filled);
}

/** A question in a modal dialog. Resolves to whether it was accepted. */
export function ask(question, accept, ...children) {
  const buttons = h(
    "div",
    { class: "row" },
    accept,
    button("Cancel", () => dialog.close(), { autofocus: true }),
  );
  const body = form({ class: "stack" }, () => dialog.close("yes"), h("h2", {}, question), children, buttons);
  const dialog = h("dialog", { "aria-label": question }, body);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    }),
  );
}
