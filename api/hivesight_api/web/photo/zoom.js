// Zooming and panning a picture: by pinch, drag, wheel or button.
import { button, h } from "../dom.js";
import { t } from "../words.js";

/** @typedef {number[]} Frame left, top, width and height, in the photo's pixels */

const STEP = 1.6;
const MOST_ZOOM = 30; // over the whole photo
const DRAG_PX = 8; // a finger moves less than this in a tap
const WHEEL_PX = 300; // of scrolling, for a factor of e

/** Which part of a photo is shown. It outlives the picture, which is drawn anew after every change. */
export class Lens {
  /** @type {Frame | null} null until the user moves it */
  frame = null;

  /** @param {number[]} size the photo's */
  constructor(size) {
    this.size = size;
  }

  /**
   * Makes `picture` follow the user's gestures, and returns the buttons that do the same.
   * @param {SVGSVGElement} picture @param {Frame} home what it shows until it is moved
   */
  attach(picture, home) {
    const now = () => this.frame ?? home;
    const show = (/** @type {Frame | null} */ frame) => {
      this.frame = frame;
      picture.setAttribute("viewBox", now().join(" "));
      picture.classList.toggle("moved", frame !== null); // until then, a finger on it still scrolls the page
    };
    const inPhoto = (x, y) => new DOMPoint(x, y).matrixTransform(picture.getScreenCTM()?.inverse());
    /** Enlarges it by `factor`, and brings the photo's point `from` to where `to` is now. */
    const move = (factor, from, to = from) => {
      const [left, top, width, height] = now();
      const filled = Math.min(width / this.size[0], height / this.size[1]);
      const scale = Math.min(Math.max(1 / factor, 1 / MOST_ZOOM / filled), Math.max(1 / filled, 1));
      const sides = [width * scale, height * scale];
      const corner = [from.x - (to.x - left) * scale, from.y - (to.y - top) * scale];
      const within = (start, axis) => Math.min(Math.max(start, -sides[axis] / 2), this.size[axis] - sides[axis] / 2);
      show([...corner.map(within), ...sides]);
    };
    this.#follow(picture, (factor, from, to) => move(factor, inPhoto(...from), inPhoto(...to)));
    picture.style.aspectRatio = `${home[2]} / ${home[3]}`;
    show(this.frame);
    const step = (factor) => () => move(factor, { x: now()[0] + now()[2] / 2, y: now()[1] + now()[3] / 2 });
    const control = (label, key, act) => button(label, act, { "aria-label": t(key), title: t(key), "data-key": key });
    return h(
      "div",
      { class: "zoom" },
      control("−", "zoomOut", step(1 / STEP)),
      control("+", "zoomIn", step(STEP)),
      control("⤢", "zoomFit", () => show(this.frame ? null : [0, 0, ...this.size])),
    );
  }

  /** @param {SVGSVGElement} picture @param {(factor: number, from: [number, number], to: [number, number]) => void} move */
  #follow(picture, move) {
    const fingers = new Map();
    let dragged = false;
    /** @returns {[[number, number], number]} the fingers' middle and their spread */
    const grip = () => {
      const [a, b = a] = fingers.values();
      return [[(a.x + b.x) / 2, (a.y + b.y) / 2], Math.hypot(a.x - b.x, a.y - b.y) || 1];
    };
    picture.addEventListener("pointerdown", (event) => {
      if (event.isPrimary) fingers.clear();
      dragged = fingers.size > 0;
      fingers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    });
    picture.addEventListener("pointermove", (event) => {
      const last = fingers.get(event.pointerId);
      if (!last || !event.buttons) return;
      const [across, down] = [event.clientX - last.x, event.clientY - last.y].map(Math.abs);
      const scrolls = event.pointerType === "touch" && !this.frame && down > across;
      if (!dragged && (scrolls || Math.hypot(across, down) < DRAG_PX)) return;
      dragged = true;
      picture.setPointerCapture(event.pointerId);
      const [from, spread] = grip();
      fingers.set(event.pointerId, { x: event.clientX, y: event.clientY });
      const [to, newSpread] = grip();
      move(newSpread / spread, from, to);
    });
    picture.onpointerup = picture.onpointercancel = (event) => fingers.delete(event.pointerId);
    picture.addEventListener("click", (event) => dragged && event.detail && event.stopPropagation(), { capture: true });
    const wheel = (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      move(Math.exp(-event.deltaY / WHEEL_PX), [event.clientX, event.clientY], [event.clientX, event.clientY]);
    };
    picture.addEventListener("wheel", wheel, { passive: false });
  }
}
