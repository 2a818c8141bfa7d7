// Building elements. Text always goes in as text, never as markup.
// A page that uses this has a <dialog>, a #problem and a #news.
import { Failure } from "./failure.js";
import { t } from "./words.js";

/** @typedef {Record<string, any> | null} Attributes those named `on…` are handlers; null and false leave one out */

const DOUBLE_TAP = { ms: 400, px: 30 }; // a little more than browsers allow between the taps of one
const ACTIONS = ["onclick", "onsubmit"];

/** @param {any[]} children */
const nodes = (children) => children.flat(Infinity).filter((child) => child != null && child !== false);

/** An action is not taken again while it is under way. @param {Element} element */
function oneAtATime(element, handler) {
  let running = false;
  return async (event) => {
    if (running) return event.preventDefault();
    running = true;
    element.classList.add("waiting");
    await handler(event).finally(() => {
      running = false;
      element.classList.remove("waiting");
    });
  };
}

/** @template {Element} E @param {E} element @param {Attributes | undefined} attributes @param {any[]} children */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value == null) continue;
    if (ACTIONS.includes(name)) element.addEventListener(name.slice(2), oneAtATime(element, guarded(value)));
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), guarded(value));
    else if (name.startsWith("aria-")) element.setAttribute(name, value);
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodes(children));
  return element;
}

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K, attributes?: Attributes, ...children: any[]) => HTMLElementTagNameMap[K]} */
export const h = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
/** @type {<K extends keyof SVGElementTagNameMap>(tag: K, attributes?: Attributes, ...children: any[]) => SVGElementTagNameMap[K]} */
export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** An element that the page is known to have. @param {string} selector */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @type {(label: any, onclick: (event: MouseEvent) => unknown, attributes?: Attributes) => HTMLButtonElement} */
export const button = (label, onclick, attributes) => h("button", { type: "button", onclick, ...attributes }, label);
/** @type {(label: any, href: string, attributes?: Attributes) => HTMLAnchorElement} */
export const linkButton = (label, href, attributes) => h("a", { class: "button", href, ...attributes }, label);
export const field = (label, control) => h("label", {}, label, control);
/** @type {(label: any, attributes?: Attributes) => HTMLLabelElement} */
export const tick = (label, attributes) =>
  h("label", { class: "tick" }, h("input", { type: "checkbox", ...attributes }), label);

/** @param {any[][]} options pairs of a value and its label @param {Attributes} [attributes] */
export function select(options, chosen, attributes) {
  const option = ([value, label]) => h("option", { value, selected: value === chosen }, label);
  return h(
    "select",
    attributes,
    options.map((pair) => option([pair[0], pair[1]])),
  );
}

/** @param {(data: FormData) => unknown} onsubmit */
export function form(onsubmit, ...children) {
  const submit = (event) => {
    event.preventDefault();
    return onsubmit(new FormData(event.target, event.submitter));
  };
  return h("form", { onsubmit: submit }, children);
}

/**
 * Replaces an element's contents. A control with the same `data-key` as before keeps the focus, what was being typed
 * into it, and whether it was open, so that news from another phone interrupts nobody.
 * @param {Element} parent
 */
export function redraw(parent, ...children) {
  /** @type {() => Map<string | undefined, any>} */
  const keyed = () =>
    new Map([...parent.querySelectorAll("[data-key]")].map((each) => [each.getAttribute("data-key") ?? "", each]));
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const before = keyed();
  parent.replaceChildren(...nodes(children));
  const after = keyed();
  for (const [key, now] of after) {
    const old = before.get(key);
    if (old?.open) now.open = true;
    const typed = old?.matches("textarea, input:not([type=file], [type=checkbox], [type=radio])");
    if (typed && old.value !== old.defaultValue && old.defaultValue === now.defaultValue) now.value = old.value;
  }
  if (focused) (after.get(focused.getAttribute("data-key") ?? undefined) ?? parent).focus({ preventScroll: true });
}

const dialog = /** @type {HTMLDialogElement} */ (find("dialog"));
const problem = find("#problem");
const dialogProblem = h("p", { class: "problem", role: "alert" });
dialog.addEventListener("click", (event) => event.target === dialog && event.offsetY < 0 && dialog.close());

export function showDialog(title, ...children) {
  const close = button(t("close"), closeDialog, { class: "quiet", "data-key": "close" });
  const head = h("div", { class: "row ends" }, h("h2", { id: "dialog-title" }, title), close);
  if (!dialog.open) dialog.replaceChildren();
  dialogProblem.replaceChildren();
  redraw(dialog, h("div", { class: "stack" }, head, children), dialogProblem);
  if (dialog.open) return;
  lastTap.acted = true;
  dialog.showModal();
}

export const closeDialog = () => dialog.close();

/** For a write that may take long: the function returned closes the dialog that is open now, and none opened since. */
export function dialogCloser() {
  const shown = dialog.open && dialog.firstChild;
  return () => shown === dialog.firstChild && dialog.close();
}

/** Asks before something that cannot be undone. `act` runs on a yes, and gets the form that `more` is part of. */
export function confirmFirst(question, yes, act, ...more) {
  const agree = async (data) => {
    const close = dialogCloser();
    await act(data);
    close();
  };
  const answers = [button(t("cancel"), closeDialog), h("button", { class: "danger" }, yes)];
  showDialog(question, form(agree, more, h("div", { class: "row even" }, answers)));
}

/** Tells a screen reader. @param {string} text */
export function announce(text) {
  find("#news").textContent = text;
}

export function clearProblem() {
  problem.replaceChildren();
  dialogProblem.replaceChildren();
}

/** Shows a message where the user is looking. An open dialog stays, with all that was typed into it. */
export function showProblem(text) {
  if (dialog.open) dialogProblem.textContent = text;
  else problem.replaceChildren(h("p", {}, text), button(t("close"), clearProblem));
}

/** Wraps a handler so that whatever goes wrong in it is shown to the user. */
export function guarded(handler) {
  return async (...values) => {
    try {
      await handler(...values);
    } catch (error) {
      const expected = error instanceof Failure;
      if (error.code !== "cancelled") showProblem(expected ? error.message : t("error.unknown"));
      if (!expected) throw error;
    }
  };
}

let lastTap = { time: 0, x: 0, y: 0, acted: false };

/** Says that the last tap changed something on the server. */
export function noteWrite() {
  lastTap.acted = true;
}

// When the server answers or a dialog opens between the two taps of a double tap, the second lands on a new button.
// Safari does not count a finger's taps in `detail`.
addEventListener(
  "click",
  (event) => {
    if (!event.detail) return; // by keyboard or by script
    const near = Math.hypot(event.clientX - lastTap.x, event.clientY - lastTap.y) < DOUBLE_TAP.px;
    const quick =
      near && event.timeStamp - lastTap.time < DOUBLE_TAP.ms && /** @type {any} */ (event).pointerType !== "mouse";
    if (lastTap.acted && (event.detail > 1 || quick)) {
      event.preventDefault();
      event.stopPropagation();
    } else lastTap = { time: event.timeStamp, x: event.clientX, y: event.clientY, acted: false };
  },
  { capture: true },
);
