// One symbol or route: its source, and its neighbors.

/** @import { Call, Drawing, Neighbor, NodeRef, View } from "./replies.d.ts" */

import { to } from "./address.js";
import { anchor, element } from "./dom.js";
import { linkName } from "./estate.js";
import { callCard, calledOn, doubts, listing, nodeRow, omissions, row, section, shortName, tag } from "./parts.js";
import { ask } from "./server.js";

const MOST_NEIGHBORS = 200;

/** @type {[title: string, direction: "in" | "out", edge: string][]} */
const RELATIONS = [
  ["Serves", "out", "EXPOSES"],
  ["Handlers", "in", "EXPOSES"],
  ["Callers", "in", "CALLS"],
  ["Callees", "out", "CALLS"],
  ["Overrides", "out", "OVERRIDES"],
  ["Overridden by", "in", "OVERRIDES"],
  ["Extends", "out", "EXTENDS"],
  ["Implements", "out", "IMPLEMENTS"],
  ["Extended by", "in", "EXTENDS"],
  ["Implemented by", "in", "IMPLEMENTS"],
  ["Members", "out", "DECLARES"],
  ["Declared in", "in", "DECLARES"],
  ["Declared in", "in", "DECLARES_CLIENT"],
  ["Declared in", "in", "DECLARES_PRODUCER"],
  ["Read by", "in", "READS_FIELD"],
  ["Written by", "in", "WRITES_FIELD"],
];

/**
 * The place on the map where a node lives.
 * @param {NodeRef} node
 */
export function homeOf(node) {
  return `service:${node.microservice ?? node.module}`;
}

/**
 * @param {Drawing} map
 * @param {URLSearchParams} parameters
 * @returns {Promise<View>}
 */
export async function symbolView(map, parameters) {
  const described = await ask("describe", { id: parameters.get("id"), include_source: true });
  const node = described.record;
  const isCallable = ["method", "constructor", "function"].includes(node.symbol_kind ?? "");
  const relations = RELATIONS.filter(
    ([, direction, edge]) => node.edge_summary[edge]?.[direction] || (isCallable && edge === "CALLS"),
  );
  const lists = await Promise.all(relations.map((relation) => neighborList(node, relation)));

  /** @param {Call} call */
  const touches = (call) =>
    [call.id, call.route_id, call.sender.id, ...call.handlers.map((it) => it.id)].includes(node.id);
  const seams = map.links.flatMap((link) => link.calls.filter(touches).map((call) => callCard(call, linkName(link))));
  const content = [
    ...heading(node),
    doubts(described, ...lists.map((list) => list.reply)),
    node.source ? listing(node.source, Number(parameters.get("line"))) : undefined,
    described.omitted?.some((it) => it.what === "source_lines") ? omissions(described) : undefined,
    ...(described.advisories ?? []).map((advisory) => element("p.muted", advisory)),
    ...lists.flatMap((list) => list.content),
    seams.length > 0 ? element("section", element("h2", `Between services (${seams.length})`), ...seams) : undefined,
  ];
  return {
    title: shortName(node),
    content,
    isWide: true,
    chosen: homeOf(node),
    lights: (link) => link.calls.some(touches),
  };
}

/** @param {NodeRef} node */
function heading(node) {
  const words = [node.symbol_kind ?? node.kind, node.declaring_role ?? node.role, node.entry_point];
  const tags = words.flatMap((word) =>
    word && word !== "OTHER" ? [tag(word.toLowerCase().replaceAll("_", " "))] : [],
  );
  const service = node.microservice && anchor(to("place", { id: homeOf(node) }), node.microservice, "a.tag.service");
  return [
    element("h1", shortName(node)),
    row(service, ...tags, element("span.muted", node.file ? `${node.file}:${node.line}` : node.fqn)),
    element(
      "p.actions",
      anchor(to("trace", { id: node.id }), "Trace what it runs", "a.action"),
      anchor(to("trace", { id: node.id, direction: "in" }), "Trace what leads here", "a.action"),
    ),
  ];
}

/**
 * @param {NodeRef} node
 * @param {(typeof RELATIONS)[number]} relation
 */
async function neighborList(node, [title, direction, edge]) {
  const input = { ids: [node.id], direction, edge_types: [edge], dedup_calls: edge === "CALLS", limit: MOST_NEIGHBORS };
  const reply = await ask("neighbors", input);
  /** @param {Neighbor} neighbor */
  const neighborRow = ({ other, attrs }) => {
    // An edge is written in the node that it starts at.
    const line = direction === "in" && edge !== "DECLARES" ? (attrs.call_site_line ?? attrs.line) : undefined;
    const microservice = other.microservice === node.microservice ? undefined : other.microservice;
    const tags = [attrs.row_kind === "dispatch" && tag("through a supertype")];
    return nodeRow(
      { ...calledOn(other, direction === "out" ? attrs.receiver_type : undefined), microservice },
      { line, tags },
    );
  };
  const own = reply.results.filter((it) => it.other.file);
  const libraries = reply.results.filter((it) => !it.other.file);
  const options = { ifNone: reply.gaps ? "None known." : "None.", total: reply.total };
  const content = [section(title, [...own, ...libraries].map(neighborRow), options), omissions(reply)];
  return { reply, content };
}
