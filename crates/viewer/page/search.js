// Search: places and calls on the map, then names, then code.

/** @import { Drawing, Hit, View } from "./replies.d.ts" */

import { to } from "./address.js";
import { anchor, element } from "./dom.js";
import { linkName, placeRow } from "./estate.js";
import { codeName, doubts, listing, nodeRow, position, row, section, shortName } from "./parts.js";
import { ask, isServed, Refusal } from "./server.js";

const MOST_HITS = 15;

/**
 * @param {Drawing} map
 * @param {URLSearchParams} parameters
 * @returns {Promise<View>}
 */
export async function searchView(map, parameters) {
  const query = parameters.get("q") ?? "";
  const words = query.toLowerCase().split(/\s+/);
  /** @param {string[]} texts */
  const fits = (...texts) => words.every((word) => texts.some((text) => text.toLowerCase().includes(word)));
  const places = map.nodes.filter((place) => fits(place.name, ...(place.aliases ?? [])));
  const calls = map.links.flatMap((link) =>
    link.calls
      .filter((call) => fits(call.route, call.sender.name, ...call.handlers.map((it) => it.name)))
      .map((call) => {
        const name = anchor(to("link", { from: link.from, to: link.to }), call.route, "a.code");
        return row(name, element("span.aside", linkName(link)));
      }),
  );
  const { found, replies } = await searchIndex(query);
  const sections = [section("On the map", places.map(placeRow)), ...found, section("Calls between services", calls)];
  const nothing = sections.some(Boolean) ? undefined : element("p.muted", "Nothing was found.");
  const content = [element("h1", `Search: ${query}`), doubts(...replies), ...sections, nothing];
  return { title: query, content, isWide: isServed, places: places.map((place) => place.id) };
}

/** @param {string} query */
async function searchIndex(query) {
  if (!isServed) return { found: [], replies: [] };
  /** @param {unknown} error A query may do for one tool and not for the other, as `/` does. */
  const unlessRefused = (error) => {
    if (error instanceof Refusal) return undefined;
    throw error;
  };
  const [names, code] = await Promise.all([
    ask("resolve", { identifier: query }).catch(unlessRefused),
    ask("search", { query, limit: MOST_HITS }).catch(unlessRefused),
  ]);
  const nodes = names?.node ? [names.node] : (names?.candidates?.map((it) => it.node) ?? names?.near_matches ?? []);
  const replies = [names, code].filter((reply) => reply !== undefined);
  const named = nodes.map((node) => nodeRow(node));
  const found = [
    section("Names", named, { total: names?.total }),
    section("Code", code?.results.map(hitLines) ?? [], { total: code?.total }),
  ];
  return { found, replies };
}

/** @param {Hit} hit */
function hitLines(hit) {
  const name = codeName(hit.symbol_id, hit.fqn ? shortName({ fqn: hit.fqn }) : hit.file);
  return [row(name, element("span.muted", hit.microservice), position(hit)), listing(hit.snippet)];
}
