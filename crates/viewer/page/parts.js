// The pieces that several views show.

/** @import { Child } from "./dom.js" */
/** @import { Call, End, NodeRef, Reply } from "./replies.d.ts" */

import { to } from "./address.js";
import { anchor, element, wrapping } from "./dom.js";
import { isServed } from "./server.js";

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * @param {string} text
 * @param {string} look One of the interface's own words, never a name from the code.
 */
export function tag(text, look = "plain") {
  return element(`span.tag.${look}`, text);
}

/** @param {Child[]} children */
export function row(...children) {
  return element("div.row", ...children);
}

/**
 * Nothing, where there are no items and no words for that.
 * @param {string} title
 * @param {(Node | Child[])[]} items
 * @param {{ ifNone?: string, total?: number }} options `total` counts also the items that were not fetched.
 */
export function section(title, items, { ifNone, total = items.length } = {}) {
  if (items.length === 0)
    return ifNone ? element("section", element("h2", title), element("p.muted", ifNone)) : undefined;
  const rows = items.map((item) => element("li", ...[item].flat()));
  const size = total > items.length ? `${items.length} of ${total}` : items.length;
  return element("section", element("h2", `${title} (${size})`), element("ul.rows", ...rows));
}

/**
 * A name without its package or its folder.
 * @param {{ fqn: string, kind?: string }} node
 */
export function shortName({ fqn, kind = "symbol" }) {
  if (kind !== "symbol") return fqn;
  const [file, member] = fqn.split(/::(.*)/s);
  if (member === undefined) return fqn.replace(/^(?:[a-z_]\w*\.)+(?=[A-Z])/, "");
  // A function without a name is known only by its file.
  return member.startsWith("<") ? fqn.slice(file.lastIndexOf("/") + 1) : member;
}

/**
 * A library's method, named for the project's type that it is called on.
 * @param {NodeRef} node
 * @param {string} [receiver]
 */
export function calledOn(node, receiver) {
  return !node.file && receiver ? { ...node, fqn: node.fqn.replace(/^[^#]*(?=#)/, () => receiver) } : node;
}

/**
 * A link to a node's own view, where there is a server to show it.
 * @param {string | undefined} id
 * @param {string} name
 * @param {number} [line] The line to mark in its source.
 */
export function codeName(id, name, line) {
  const text = wrapping(name);
  return isServed && id ? anchor(to("symbol", { id, line }), text, "a.code") : element("span.code", text);
}

/**
 * The file's name and the line. The tooltip has the path.
 * @param {{ file?: string, line?: number }} place
 */
export function position({ file, line }, kind = "span.aside") {
  const made = element(kind, file ? `${file.split("/").at(-1)}:${line}` : "");
  made.title = file ?? "";
  return made;
}

/**
 * @param {NodeRef} node
 * @param {{ line?: number, tags?: Child[] }} options
 */
export function nodeRow(node, { line, tags = [] } = {}) {
  const service = node.microservice && element("span.muted", node.microservice);
  const place = node.file ? position({ file: node.file, line: line ?? node.line }) : element("span.aside", "library");
  return row(codeName(node.id, shortName(node), line), ...tags, service, place);
}

/** @param {End} end */
export function endLines(end) {
  return [element("div", codeName(end.id, end.name, end.line)), position(end, "div.muted")];
}

/**
 * A request or a message: where it starts, and where it ends.
 * @param {Call} call
 * @param {string} [title] A line above it.
 */
export function callCard(call, title) {
  /** @type {(term: string, ...children: Child[]) => Node[]} */
  const entry = (term, ...children) => [element("dt", term), element("dd", ...children)];
  const isReached = call.handlers.length > 0;
  const route = codeName(isReached ? call.route_id : undefined, call.route);
  route.title = call.derivation ?? "";
  const trace = isServed && isReached && anchor(to("trace", { id: call.route_id }), "trace", "a.aside");
  return element(
    `article.call.${call.status}`,
    title && element("div.muted", title),
    row(element("b", route), call.status !== "linked" && tag(call.status, call.status), trace),
    call.problem && element(`div.problem.${call.status}`, call.problem),
    element(
      "dl",
      ...entry("from", ...endLines(call.sender)),
      ...call.handlers.flatMap((handler) => entry("to", ...endLines(handler))),
    ),
  );
}

/**
 * Says what could be missing from the replies, if anything could.
 * @param {Reply[]} replies
 */
export function doubts(...replies) {
  const doubtful = replies.filter((reply) => reply.gaps?.length);
  if (doubtful.length === 0) return undefined;
  const isStale = doubtful.some((reply) => reply.outcome === "stale");
  const gaps = new Map(doubtful.flatMap((reply) => reply.gaps ?? []).map((gap) => [JSON.stringify(gap), gap]));
  const more = Math.max(...doubtful.map((reply) => reply.omitted?.find((it) => it.what === "gaps")?.count ?? 0));
  const headline = isStale
    ? "Stale: files have changed since they were indexed"
    : `Partial: ${count(gaps.size + more, "place")} could add to this`;
  const rows = [...gaps.values()].map((gap) => element("li", gap.reason, position(gap, "div.muted")));
  const rest = more > 0 && element("li.muted", `and ${more} more`);
  return element("details.notice", element("summary", headline), element("ul.rows", ...rows, rest));
}

/**
 * A line for what a reply has left out, of those kinds that a reader would miss.
 * @param {Reply} reply
 */
export function omissions(reply) {
  const omitted = (reply.omitted ?? []).filter((it) => !it.what.startsWith("gaps"));
  const words = omitted.map((it) => `${it.count} ${it.what.replaceAll("_", " ")}`);
  return words.length > 0 ? element("p.muted", `Left out: ${words.join(", ")}.`) : undefined;
}

/**
 * @param {string} numbered Lines as the tools give them: `12: text`.
 * @param {number} [marked]
 */
export function listing(numbered, marked) {
  const lines = numbered.split("\n").map((line) => {
    const [, number, text] = /^(\d*):? ?(.*)$/s.exec(line) ?? [];
    const made = element(Number(number) === marked ? "div.marked" : "div", text);
    made.dataset.line = number;
    return made;
  });
  return element("div.source.code", ...lines);
}
