// Building elements. Text always goes in as text, never as markup.
import { t } from "./words.js";

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), guarded(value));
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

export const h = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, onclick, attributes) => h("button", { type: "button", onclick, ...attributes }, label);
export const field = (label, control) => h("label", {}, label, control);
export const tick = (label, attributes) => h("label", { class: "tick" }, h("input", { type: "checkbox", ...attributes }), label);

export function select(options, chosen, attributes) {
  return h("select", attributes, options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));
}

export function form(onsubmit, ...children) {
  const submit = (event) => {
    event.preventDefault();
    return onsubmit(new FormData(event.target));
  };
  return h("form", { onsubmit: submit }, children);
}

/** Replaces an element's contents, and gives the focus back to the control with the same `data-key`. */
export function redraw(parent, ...children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const open = [...parent.querySelectorAll("details[open]")].map((details) => details.dataset.key);
  parent.replaceChildren(...children);
  const keyed = [...parent.querySelectorAll("[data-key]")];
  for (const element of keyed) if (open.includes(element.dataset.key)) element.open = true;
  if (focused) (keyed.find((element) => element.dataset.key === focused.dataset.key) ?? parent).focus({ preventScroll: true });
}

const dialog = document.querySelector("dialog");
const problem = document.querySelector("#problem");
dialog.addEventListener("click", (event) => event.target === dialog && event.offsetY < 0 && dialog.close());

export function showDialog(title, ...children) {
  const close = button(t("close"), closeDialog, { class: "quiet", "data-key": "close" });
  redraw(dialog, h("div", { class: "stack" }, h("div", { class: "row ends" }, h("h2", { id: "dialog-title" }, title), close), children));
  if (!dialog.open) dialog.showModal();
}

export const closeDialog = () => dialog.close();
export const announce = (text) => (document.querySelector("#news").textContent = text);
export const clearProblem = () => problem.replaceChildren();

/** Wraps a handler so that whatever goes wrong in it is shown to the user. */
export function guarded(handler) {
  return async (...values) => {
    try {
      await handler(...values);
    } catch (error) {
      closeDialog();
      problem.replaceChildren(h("p", {}, error.message), button(t("close"), clearProblem));
      if (!error.code) throw error;
    }
  };
}
