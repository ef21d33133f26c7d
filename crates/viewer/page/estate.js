// The views that come from the map's own reply: the whole, one place, and one link.

/** @import { Drawing, Link, Place, View } from "./replies.d.ts" */

import { to } from "./address.js";
import { anchor, element, wrapping } from "./dom.js";
import { callCard, codeName, count, doubts, endLines, row, section, tag } from "./parts.js";
import { ask, isServed } from "./server.js";

const MOST_ROUTES = 1000;

/** @type {Record<Place["kind"], string>} */
const MEANINGS = {
  service: "Service",
  topic: "Topic",
  external: "Outside the tree",
  missing: "Nothing in the tree answers here",
  unknown: "Too little is known of where these calls go",
};

/** @param {string} id A place's, which is its kind and its name. */
export function placeName(id) {
  return id.slice(id.indexOf(":") + 1);
}

/** @param {Link} link */
export function linkName(link) {
  return `${placeName(link.from)} → ${placeName(link.to)}`;
}

/** @param {Place} place */
function sizes({ routes, listeners }) {
  return [routes && count(routes, "route"), listeners && count(listeners, "listener")].filter(Boolean).join(", ");
}

/** @param {Place} place */
export function placeRow(place) {
  const kind = !["service", "topic"].includes(place.kind) && tag(place.kind, place.kind);
  return row(anchor(to("place", { id: place.id }), place.name), kind, element("span.aside", sizes(place)));
}

/**
 * @param {Link} link
 * @param {string} text
 */
function linkRow(link, text) {
  const size = link.calls.length > 0 ? count(link.calls.length, "call") : count(link.listeners.length, "listener");
  const status = link.status !== "linked" && tag(link.broken ? `${link.broken} broken` : link.status, link.status);
  return row(anchor(to("link", { from: link.from, to: link.to }), text), status, element("span.aside", size));
}

/**
 * @param {Drawing} map
 * @returns {View}
 */
export function wholeView(map) {
  const broken = map.links.flatMap((link) =>
    link.calls
      .filter((call) => call.status === "broken")
      .map((call) => [
        anchor(to("link", { from: link.from, to: link.to }), linkName(link)),
        element("div.code", wrapping(call.route)),
        element("div.problem.broken", call.problem),
      ]),
  );
  /** @param {string[]} kinds */
  const rows = (...kinds) => map.nodes.filter((place) => kinds.includes(place.kind)).map(placeRow);
  const content = [
    element("h1", "Service map"),
    element("p", map.summary),
    element("p.muted", "Click a service for what it calls, or an arrow for its clients and handlers."),
    doubts(map),
    section("Broken seams", broken),
    section("Services", rows("service"), { ifNone: "No source code was found." }),
    section("Topics", rows("topic")),
    section("Other targets", rows("external", "missing", "unknown")),
  ];
  return { title: "", content };
}

/**
 * @param {Drawing} map
 * @param {URLSearchParams} parameters
 * @returns {Promise<View>}
 */
export async function placeView(map, parameters) {
  const id = parameters.get("id") ?? "";
  const place = map.nodes.find((it) => it.id === id);
  if (!place) throw new Error(`${placeName(id)} is not on the map.`);
  const [outgoing, incoming] = [map.links.filter((it) => it.from === id), map.links.filter((it) => it.to === id)];
  const facts = [MEANINGS[place.kind], sizes(place), place.aliases && `also ${place.aliases.join(", ")}`];
  /** @type {View["content"]} */
  const content = [element("h1", place.name), element("p.muted", facts.filter(Boolean).join(" · "))];
  if (place.kind === "service") {
    const isAround = parameters.get("around") === place.name;
    if (isServed && !isAround && outgoing.length + incoming.length > 0) {
      content.push(
        element("p.actions", anchor(to("place", { id, around: place.name }), "Draw only its links", "a.action")),
      );
    }
    /** @type {(links: Link[], end: "from" | "to") => Node[]} */
    const rows = (links, end) => links.map((link) => linkRow(link, placeName(link[end])));
    content.push(section("Sends to", rows(outgoing, "to"), { ifNone: "Nothing known." }));
    content.push(section("Receives from", rows(incoming, "from"), { ifNone: "Nothing known." }));
    content.push(...(isServed && sizes(place) ? await routeList(place) : []));
  } else {
    content.push(...incoming.flatMap((link) => link.calls.map((call) => callCard(call, placeName(link.from)))));
    content.push(place.kind === "topic" ? listenerList(outgoing) : undefined);
  }
  return { title: place.name, content, chosen: id, lights: (link) => link.from === id || link.to === id };
}

/** @param {Place} place */
async function routeList({ name }) {
  /** @param {Record<string, string>} filter */
  const find = (filter) => ask("find", { kind: "route", filter, limit: MOST_ROUTES });
  let reply = await find({ microservice: name });
  // Code that is in no service stands on the map under its module.
  if (reply.total === 0) reply = await find({ module: name });
  const rows = reply.results.map((route) => codeName(route.id, route.fqn));
  return [section("Routes", rows, { total: reply.total }), doubts(reply)];
}

/** @param {Link[]} links Those that start at one topic. */
function listenerList(links) {
  const rows = links.flatMap((link) =>
    link.listeners.map((it) => [anchor(to("place", { id: link.to }), placeName(link.to)), ...endLines(it)]),
  );
  return section("Listeners", rows, { ifNone: "Nothing known hears it." });
}

/**
 * @param {Drawing} map
 * @param {URLSearchParams} parameters
 * @returns {View}
 */
export function linkView(map, parameters) {
  /** @param {Link} it */
  const lights = (it) => it.from === parameters.get("from") && it.to === parameters.get("to");
  const link = map.links.find(lights);
  if (!link) throw new Error("This link is not on the map.");
  const [start, end] = [link.from, link.to].map((id) => anchor(to("place", { id }), placeName(id)));
  /** @type {View["content"]} */
  const content = [element("h1", start, " → ", end)];
  const isHeard = link.from.startsWith("topic:");
  const sent = isHeard ? map.links.filter((it) => it.to === link.from) : [link];
  for (const { from, calls } of sent) {
    const brokenFirst = calls.toSorted((a, b) => Number(b.status === "broken") - Number(a.status === "broken"));
    content.push(...brokenFirst.map((call) => callCard(call, isHeard ? placeName(from) : undefined)));
  }
  if (isHeard) content.push(listenerList([link]));
  if (link.to.startsWith("topic:")) content.push(listenerList(map.links.filter((it) => it.from === link.to)));
  return { title: linkName(link), content, lights };
}
