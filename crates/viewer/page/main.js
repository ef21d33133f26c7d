// Shows the view that the address names, and keeps it current.

/** @import { Drawing, View } from "./replies.d.ts" */

import { here, to } from "./address.js";
import { Canvas } from "./canvas.js";
import { anchor, byId, element } from "./dom.js";
import { linkView, placeView, wholeView } from "./estate.js";
import { nodeRow, section, tag } from "./parts.js";
import { searchView } from "./search.js";
import { drawing, isServed, Refusal } from "./server.js";
import { symbolView } from "./symbol.js";
import { traceView } from "./trace.js";

/** In milliseconds. */
const TYPING_PAUSE = 250;
const RETRY_PAUSE = 2000;
const ZOOM_STEP = 1.3;
/** In pixels. */
const MOVE_STEP = 80;

/** @typedef {(map: Drawing, parameters: URLSearchParams) => View | Promise<View>} Builder */
/** @type {Map<string, Builder>} */
const VIEWS = new Map(
  Object.entries({
    place: placeView,
    link: linkView,
    search: searchView,
    ...(isServed && { symbol: symbolView, trace: traceView }),
  }),
);

const canvas = new Canvas();
const panel = byId("panel");
const field = /** @type {HTMLInputElement} */ (byId("query"));
const baseTitle = document.title;

/** @type {Map<string | undefined, Drawing>} The whole map, and those around one service, all of one generation. */
const drawings = new Map();
/** Counts renderings, so that a slow one can't replace a later one. */
let latest = 0;
let retry = 0;
let typing = 0;

/** @param {string} [service] */
async function drawn(service) {
  const found = drawings.get(service) ?? (await drawing(service));
  drawings.set(service, found);
  return found;
}

async function render() {
  const turn = ++latest;
  const { view: name, parameters } = here();
  const around = (isServed && parameters.get("around")) || undefined;
  panel.setAttribute("aria-busy", "true");
  /** @type {Drawing | undefined} */
  let picture;
  /** @type {View} */
  let view;
  try {
    const whole = await drawn();
    picture = whole;
    showStanding(whole.outcome, whole.generation);
    picture = await drawn(around);
    view = await (VIEWS.get(name) ?? wholeView)(whole, parameters);
  } catch (error) {
    view = failureView(error);
  }
  if (turn !== latest) return;
  document.title = view.title ? `${view.title} · ${baseTitle}` : baseTitle;
  document.body.classList.toggle("reading", view.isWide === true);
  panel.replaceChildren(...view.content.filter((part) => part !== undefined));
  panel.removeAttribute("aria-busy");
  const whole = to(name, { ...Object.fromEntries(parameters), around: undefined });
  byId("scope").replaceChildren(around ? anchor(whole, "← Whole map", "a.action") : "");
  if (picture) canvas.show(picture, view);
  else showStanding("no map yet");
  if (!picture || isCatchingUp(picture)) refreshSoon();
}

/**
 * @param {string} outcome
 * @param {number} [generation]
 */
function showStanding(outcome, generation) {
  const age = generation ? ` generation ${generation}` : "";
  byId("standing").replaceChildren(tag(outcome.replaceAll("_", " "), generation ? outcome : "stale"), age);
}

/**
 * @param {unknown} error
 * @returns {View}
 */
function failureView(error) {
  const reply = error instanceof Refusal ? error.reply : undefined;
  const others = reply?.candidates?.map((it) => it.node) ?? reply?.near_matches ?? [];
  const title = reply?.success ? "Indexing" : "Nothing to show";
  const message = element("p.notice", error instanceof Error ? error.message : String(error));
  return {
    title,
    content: [
      element("h1", title),
      message,
      section(
        "Did you mean",
        others.map((it) => nodeRow(it)),
      ),
    ],
  };
}

/**
 * A frozen index is stale too, but says nothing of an update.
 * @param {Drawing} map
 */
function isCatchingUp(map) {
  return map.outcome === "stale" && map.message !== undefined;
}

function refreshSoon() {
  clearTimeout(retry);
  if (isServed) retry = setTimeout(refresh, RETRY_PAUSE);
}

/** Leaves the page alone unless the index has changed, since a reader may have folded or scrolled it. */
async function refresh() {
  const before = drawings.get(undefined);
  const after = await drawing().catch(() => undefined);
  if (before && !after) return showStanding("not connected");
  if (after && JSON.stringify(after) === JSON.stringify(before)) {
    showStanding(after.outcome, after.generation);
    return isCatchingUp(after) ? refreshSoon() : undefined;
  }
  drawings.clear();
  if (after) drawings.set(undefined, after);
  await render();
}

/** Typing on replaces the search in the history, so that one step back leaves it. */
function search() {
  clearTimeout(typing);
  const q = field.value.trim();
  if (here().view === "search") location.replace(q ? to("search", { q }) : to("map"));
  else if (q) location.assign(to("search", { q }));
}

async function follow() {
  const isTyping = document.activeElement === field;
  if (!isTyping || here().view !== "search") field.value = here().parameters.get("q") ?? "";
  await render();
  panel.scrollTo(0, 0);
  panel.querySelector(".marked")?.scrollIntoView({ block: "nearest" });
  if (document.activeElement !== field) panel.focus();
}

/** @type {Record<string, () => void>} */
const KEYS = {
  "/": () => field.select(),
  Escape: () => location.assign(to("map")),
  "+": () => canvas.zoom(ZOOM_STEP),
  "=": () => canvas.zoom(ZOOM_STEP),
  "-": () => canvas.zoom(1 / ZOOM_STEP),
  0: () => canvas.fit(),
};
/** @type {Record<string, [right: number, down: number]>} With Shift, since the arrows alone scroll the panel. */
const MOVES = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === field) {
    if (event.key === "Enter") search();
    else if (event.key === "ArrowDown") panel.querySelector("a")?.focus();
    else if (event.key === "Escape") panel.focus();
    else return;
  } else if (event.shiftKey && MOVES[event.key]) {
    const [right, down] = MOVES[event.key];
    canvas.move(right * MOVE_STEP, down * MOVE_STEP);
  } else if (KEYS[event.key]) {
    KEYS[event.key]();
  } else {
    return;
  }
  event.preventDefault();
});
field.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(search, TYPING_PAUSE);
});
field.placeholder = isServed ? "Search services, routes, symbols and code" : "Search services and calls";
byId("zoom-in").addEventListener("click", KEYS["+"]);
byId("zoom-out").addEventListener("click", KEYS["-"]);
byId("zoom-fit").addEventListener("click", KEYS[0]);
addEventListener("hashchange", follow);
// A reader comes back from the editor.
if (isServed) addEventListener("focus", refresh);
await follow();
