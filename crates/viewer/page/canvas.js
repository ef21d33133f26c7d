// The picture: its links, what is brought forward in it, and moving and zooming.

/** @import { Drawing, Link, View } from "./replies.d.ts" */

import { to } from "./address.js";
import { byId } from "./dom.js";

/** A small map is not blown up to fill the window. */
const LARGEST_FIT = 1.2;
const LARGEST_DETAIL = 0.85;
const SMALLEST = 0.01;
const LARGEST = 5;
/** In pixels, around a fitted map: room for the buttons and the legend. */
const FRAME = { x: 20, y: 44 };
/** A press that moves further than this, in pixels, is a drag and no click. */
const DRAG = 4;

export class Canvas {
  #frame = byId("canvas");
  /** @type {SVGSVGElement | null} */
  #svg = null;
  /** @type {Drawing | undefined} */
  #drawing;
  /** @type {Map<Element, string>} */
  #places = new Map();
  /** @type {Map<Element, Link>} */
  #links = new Map();
  /** @type {Partial<View>} */
  #view = {};
  /** The point of the map that is in the middle of the frame, and the pixels to one of its units. */
  #camera = { x: 0, y: 0, scale: 1 };
  #isFitted = true;
  /** @type {Element[]} The shapes that fill the frame, if not the whole map. */
  #subject = [];

  constructor() {
    new ResizeObserver(() => (this.#isFitted ? this.#refit() : this.#aim())).observe(this.#frame);
    this.#frame.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    this.#frame.addEventListener("pointerdown", (event) => this.#onPress(event));
    this.#frame.addEventListener("dragstart", (event) => event.preventDefault());
    this.#frame.addEventListener("pointerover", (event) => this.#onPoint(event.target));
    this.#frame.addEventListener("pointerleave", () => this.#onPoint(null));
    this.#frame.addEventListener("focusin", (event) => this.#onPoint(event.target));
  }

  /**
   * @param {Drawing} drawing
   * @param {Partial<View>} view
   */
  show(drawing, view) {
    if (drawing.svg !== this.#drawing?.svg) {
      // The server has escaped each name in it.
      this.#svg = new DOMParser().parseFromString(drawing.svg, "image/svg+xml").querySelector("svg");
      this.#frame.replaceChildren(this.#svg ?? "");
      this.#isFitted = true;
    }
    this.#drawing = drawing;
    this.#view = view;
    this.#connect(drawing);
    this.#light(view);
    // Beside code there is little room, so it goes to the part that the code concerns.
    this.#subject =
      view.isWide && this.#frame.querySelector(".dim") ? [...this.#frame.querySelectorAll("a:not(.dim)")] : [];
    if (this.#isFitted) this.#refit();
  }

  fit() {
    this.#subject = [];
    this.#refit();
  }

  #refit() {
    const shapes = (this.#subject.length > 0 ? this.#subject : [this.#svg]).filter(
      (it) => it instanceof SVGGraphicsElement,
    );
    const boxes = shapes.map((shape) => shape.getBBox());
    if (boxes.length === 0) return;
    const [left, top] = [Math.min(...boxes.map((it) => it.x)), Math.min(...boxes.map((it) => it.y))];
    const width = Math.max(...boxes.map((it) => it.x + it.width)) - left;
    const height = Math.max(...boxes.map((it) => it.y + it.height)) - top;
    const { clientWidth, clientHeight } = this.#frame;
    const largest = this.#subject.length > 0 ? LARGEST_DETAIL : LARGEST_FIT;
    const scale = Math.min((clientWidth - 2 * FRAME.x) / width, (clientHeight - 2 * FRAME.y) / height, largest);
    this.#camera = { x: left + width / 2, y: top + height / 2, scale: Math.max(scale, SMALLEST) };
    this.#isFitted = true;
    this.#aim();
  }

  /**
   * @param {number} factor
   * @param {{ x: number, y: number }} fixed The pixel that stays in place, from the middle of the frame.
   */
  zoom(factor, fixed = { x: 0, y: 0 }) {
    const before = this.#camera.scale;
    this.#camera.scale = Math.min(Math.max(before * factor, SMALLEST), LARGEST);
    const change = this.#camera.scale / before - 1;
    this.move(-fixed.x * change, -fixed.y * change);
  }

  /**
   * @param {number} right In pixels.
   * @param {number} down
   */
  move(right, down) {
    this.#camera.x -= right / this.#camera.scale;
    this.#camera.y -= down / this.#camera.scale;
    this.#isFitted = false;
    this.#aim();
  }

  #aim() {
    const { x, y, scale } = this.#camera;
    const [width, height] = [this.#frame.clientWidth / scale, this.#frame.clientHeight / scale];
    this.#svg?.setAttribute("viewBox", `${x - width / 2} ${y - height / 2} ${width} ${height}`);
  }

  /** @param {Drawing} drawing */
  #connect({ nodes, links }) {
    this.#places.clear();
    this.#links.clear();
    for (const shape of this.#frame.querySelectorAll(".node")) {
      const { id } = nodes[Number(shape.getAttribute("data-node"))];
      shape.setAttribute("href", to("place", { id }));
      this.#places.set(shape, id);
    }
    for (const shape of this.#frame.querySelectorAll(".link")) {
      const link = links[Number(shape.getAttribute("data-link"))];
      shape.setAttribute("href", to("link", { from: link.from, to: link.to }));
      // The keyboard reaches a link through the views of its ends.
      shape.setAttribute("tabindex", "-1");
      this.#links.set(shape, link);
    }
  }

  /** @param {Partial<View>} view */
  #light({ chosen, places = [], lights = () => false }) {
    const lit = [...this.#links.values()].filter(lights);
    const near = new Set([chosen, ...places, ...lit.flatMap((link) => [link.from, link.to])]);
    const isAnyNear = [...this.#places.values()].some((id) => near.has(id));
    for (const [shape, id] of this.#places) {
      shape.classList.toggle("chosen", id === chosen);
      shape.classList.toggle("dim", isAnyNear && !near.has(id));
    }
    for (const [shape, link] of this.#links) {
      shape.classList.toggle("lit", lights(link));
      shape.classList.toggle("dim", isAnyNear && !lights(link));
    }
  }

  /** @param {EventTarget | null} target */
  #onPoint(target) {
    const shape = target instanceof Element && target.closest(".node");
    const id = shape && this.#places.get(shape);
    this.#light(id ? { chosen: id, lights: (link) => link.from === id || link.to === id } : this.#view);
  }

  /** @param {WheelEvent} event */
  #onWheel(event) {
    event.preventDefault();
    const { left, top, width, height } = this.#frame.getBoundingClientRect();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    this.zoom(Math.exp(-pixels / 400), { x: event.clientX - left - width / 2, y: event.clientY - top - height / 2 });
  }

  /** @param {PointerEvent} press */
  #onPress(press) {
    if (press.button !== 0) return;
    const held = new AbortController();
    let last = press;
    /** @param {PointerEvent} event */
    const follow = (event) => {
      if (event.pointerId !== press.pointerId) return;
      const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
      if (last === press && Math.hypot(right, down) < DRAG) return;
      // With the pointer captured, letting go is no click on the shape under it.
      this.#frame.setPointerCapture(event.pointerId);
      this.move(right, down);
      last = event;
    };
    addEventListener("pointermove", follow, { signal: held.signal });
    for (const end of ["pointerup", "pointercancel"])
      addEventListener(end, () => held.abort(), { signal: held.signal });
  }
}
