// A trace, as a tree whose branches fold.

/** @import { Branch, Call, Drawing, Link, NodeRef, View } from "./replies.d.ts" */

import { to } from "./address.js";
import { anchor, element } from "./dom.js";
import { callCard, calledOn, codeName, count, doubts, position, shortName, tag } from "./parts.js";
import { ask } from "./server.js";
import { homeOf } from "./symbol.js";

const DEPTHS = ["2", "4", "8", "16"];
const USUAL_DEPTH = "4";
const MOST_NODES = 1000;

/** @type {Record<string, string>} */
const SEAMS = { HTTP_CALLS: "HTTP", ASYNC_CALLS: "message" };
/** @type {Record<string, string>} */
const CUTS = { fan_out: "over the cap", max_depth: "deeper", node_budget: "unexplored", reply_size: "cut" };
/** @type {Record<string, string>} */
const STOPS = { service_boundary: "not entered", pruned_role: "pruned", node_budget: "unexplored" };

/**
 * @param {Drawing} map
 * @param {URLSearchParams} parameters
 * @returns {Promise<View>}
 */
export async function traceView(map, parameters) {
  const choices = {
    id: parameters.get("id") ?? "",
    direction: parameters.get("direction") ?? "out",
    depth: parameters.get("depth") ?? USUAL_DEPTH,
  };
  const reply = await ask("trace", {
    ids: [choices.id],
    direction: choices.direction,
    max_depth: choices.depth,
    cross_service: true,
    fan_out_cap: 0,
    limit: MOST_NODES,
  });
  /** @type {(key: "direction" | "depth", value: string, text?: string) => Node} */
  const choice = (key, value, text = value) => {
    const made = anchor(to("trace", { ...choices, [key]: value }), text, "a.action");
    if (choices[key] === value) made.setAttribute("aria-current", "true");
    return made;
  };
  const tree = new Tree(map, reply.nodes);
  const roots = reply.tree.map((root) => reply.nodes[root.id]);
  const title = `Trace of ${roots.map(shortName).join(", ")}`;
  const content = [
    element("h1", title),
    element(
      "p.actions",
      choice("direction", "out", "What it runs"),
      choice("direction", "in", "What leads here"),
      element("span.aside", "depth"),
      ...DEPTHS.map((depth) => choice("depth", depth)),
    ),
    doubts(reply),
    tree.brokenSeams(),
    element("ul.tree", ...reply.tree.map((root) => tree.item(root))),
    element("p.muted", "Accessors, logging, library calls and tests are left out."),
  ];
  const places = Object.values(reply.nodes).map(homeOf);
  return { title, content, isWide: true, chosen: roots.map(homeOf)[0], places, lights: (link) => tree.takes(link) };
}

class Tree {
  #calls;
  #nodes;

  /**
   * @param {Drawing} map
   * @param {Record<string, NodeRef>} nodes
   */
  constructor(map, nodes) {
    this.#calls = map.links.flatMap((link) => link.calls);
    this.#nodes = nodes;
  }

  /** @param {Link} link */
  takes(link) {
    return link.calls.some((call) => this.#makes(call)) || link.listeners.some((listener) => this.#nodes[listener.id]);
  }

  /** Stands above the tree, in which they could be far down. */
  brokenSeams() {
    const broken = this.#calls.filter((call) => call.status === "broken" && this.#makes(call));
    const headline = element("summary", `${count(broken.length, "broken seam")} in this flow`);
    return broken.length > 0
      ? element("details.notice.broken", headline, ...broken.map((call) => callCard(call)))
      : undefined;
  }

  /** @param {Call} call */
  #makes(call) {
    return call.route_id in this.#nodes && (call.sender.id in this.#nodes || call.id in this.#nodes);
  }

  /**
   * @param {Branch} branch
   * @param {Branch} [parent]
   * @returns {HTMLElement}
   */
  item(branch, parent) {
    const line = this.#line(branch, parent);
    if (branch.children.length === 0) return element("li", element("div.row", ...line));
    const children = element("ul", ...branch.children.map((child) => this.item(child, branch)));
    const fold = element("details", element("summary.row", ...line), children);
    fold.toggleAttribute("open", true);
    return element("li", fold);
  }

  /**
   * @param {Branch} branch
   * @param {Branch} [parent]
   */
  #line(branch, parent) {
    const node = this.#nodes[branch.id];
    const edge = branch.edge_from_parent;
    const { problem, receiver_type: receiver, target_service: target } = edge?.attrs ?? {};
    const seam = edge && SEAMS[edge.edge_type];
    const service = !edge || edge.cross_service_boundary ? node.microservice : target;
    const status = seam && parent && this.#status(branch, parent);
    const name = shortName(calledOn(node, receiver));
    const step = element(
      "span.step",
      ...[
        seam && tag(seam),
        service && tag(service, "service"),
        codeName(problem ? undefined : node.id, name),
        status && status !== "linked" && tag(status, status),
        problem && element(`span.problem.${status || "unknown"}`, problem),
        element("span.muted", this.#remarks(branch).join("; ")),
      ].flatMap((part) => (part ? [part, " "] : [])),
    );
    return [step, position(node)];
  }

  /**
   * How a step over a seam stands on the map.
   * @param {Branch} branch
   * @param {Branch} parent
   */
  #status(branch, parent) {
    const ends = [parent.id, branch.id, ...(branch.collapsed_intermediates ?? [])];
    const joins = this.#calls.find(
      (it) => ends.includes(it.route_id) && (ends.includes(it.sender.id) || ends.includes(it.id)),
    );
    return joins?.status;
  }

  /** @param {Branch} branch */
  #remarks({ collapsed_intermediates: folded, also, pruned = {}, stopped }) {
    /** @param {string[]} ids */
    const names = (ids) => ids.map((id) => shortName(this.#nodes[id] ?? { fqn: id })).join(", ");
    const cuts = Object.entries(pruned).map(([cut, number]) => CUTS[cut] && `+${number} ${CUTS[cut]}`);
    return [
      folded && `through ${names(folded)}`,
      also && `also ${names(also)}`,
      ...cuts,
      stopped && STOPS[stopped],
    ].filter(Boolean);
  }
}
