// Calls the tools. A page that was saved as a file has no server, and holds the map's reply instead.

/** @import { Drawing, Replies, Reply } from "./replies.d.ts" */

const saved = document.getElementById("drawing")?.textContent;

export const isServed = !saved;

/** A reply that holds no answer. */
export class Refusal extends Error {
  /** @param {Reply} reply */
  constructor(reply) {
    super(reply.message);
    this.reply = reply;
  }
}

/**
 * @template {keyof Replies} Tool
 * @param {Tool} tool
 * @param {Record<string, unknown>} input
 * @returns {Promise<Replies[Tool]>}
 */
export async function ask(tool, input) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(input) };
  const response = await fetch(`tools/${tool}`, request).catch(() => {
    throw new Error("The server does not answer. Is `seamline ui` still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  const reply = await response.json();
  // Generation 0 is before the first index is done.
  if (!reply.success || reply.generation === 0) throw new Refusal(reply);
  return reply;
}

/**
 * @param {string} [service]
 * @returns {Promise<Drawing>}
 */
export async function drawing(service) {
  return saved ? JSON.parse(saved) : ask("map", { service });
}
