// The official SDK, as a client, lists and calls every tool of the built binary on a copy of examples/shop.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";

// No language server is to be had here. The test `lsp` drives the real ones.
const SEAMLINE_LSP_GO = "no-such-server";
const UNSAVED = { file: "main.go", content: "package main" };
const NO_SERVER = { outcome: "unsupported", expected: ["go install"] };

/**
 * A call of each tool, texts that its reply must contain, and its outcome unless that is `complete`.
 * @type {Record<string, { input: Record<string, unknown>, expected: string[], outcome?: string }>}
 */
const SAMPLES = {
  code_search: { input: { query: '"/orders"', kind: "annotation_arg" }, expected: ["OrderController", "symbol_id"] },
  code_search_regex: { input: { pattern: "class \\w+Exception" }, expected: ["class OutOfStockException"] },
  ctkr_centrality_query: { input: { metric: "pagerank", kind: "class", repo: "orders" }, expected: ["cluster_id"] },
  ctkr_motif_search: { input: { edge_kinds: ["INJECTS"], repo_coverage_min: 2 }, expected: ["-INJECTS->"] },
  ctkr_nearest_symbols: { input: { qualified_name: "StockController", k: 20 }, expected: ["OrderController"] },
  ctkr_pattern_search: { input: { source_kind: "motif", label: "controller" }, expected: ["derived", "snippet"] },
  ctkr_role_equivalent: { input: { qualified_name: "StockRepository", k: 3 }, expected: ["OrderRepository"] },
  ctkr_shape_distance: { input: { repo_a: "orders" }, expected: ["inventory"] },
  describe: { input: { id: "DefaultOrderService" }, expected: ["SERVICE", "DefaultOrderService.java", "edge_summary"] },
  describe_api: { input: {}, expected: ["neighbors", "CALLS"] },
  find: { input: { kind: "route", filter: { microservice: "orders" } }, expected: ["GET /orders/{id}"] },
  get_change_risks: { input: {}, expected: ["OrderPublisher#retract()", "risk"] },
  get_edit_plan: { input: { symbols: ["OrderPublisher#announce"] }, expected: ["DefaultOrderService", "POST /orders"] },
  graph_callees: { input: { symbol: "DefaultOrderService#place" }, expected: ["OrderPublisher#announce"] },
  graph_callers: { input: { symbol: "DefaultOrderService#place" }, expected: ["OrderController#place", "dispatch"] },
  graph_cypher: {
    input: { cypher: "MATCH (h)-[:EXPOSES]->(:Route {path: $path}) RETURN h.fqn", params: { path: "/orders" } },
    expected: ["OrderController#place"],
  },
  graph_diff: { input: { from_sha: "HEAD", to_sha: "HEAD" }, expected: ["unchanged"], outcome: "empty_verified" },
  graph_implementers: { input: { symbol: "OrderService" }, expected: ["DefaultOrderService"] },
  graph_neighbors: { input: { symbol: "OrderService", edge_kinds: ["CONTAINS"] }, expected: ["OrderService#place"] },
  graph_path: { input: { from: "POST /orders", to: "OrderPublisher#announce" }, expected: ["steps", "EXPOSES"] },
  graph_taint: { input: { sinks: ["OrderPublisher#announce"] }, expected: ["OrderController#place", "steps"] },
  lsp_definition: { input: { ...UNSAVED, line: 0, col: 8 }, ...NO_SERVER },
  lsp_diagnostics: { input: UNSAVED, ...NO_SERVER },
  lsp_hover: { input: { ...UNSAVED, line: 0, col: 8 }, ...NO_SERVER },
  lsp_references: { input: { ...UNSAVED, line: 0, col: 8 }, ...NO_SERVER },
  neighbors: {
    input: { ids: ["OrderPublisher#announce"], direction: "in", edge_types: ["CALLS"] },
    expected: ["DefaultOrderService#place(PlaceOrderRequest)"],
  },
  overview: { input: {}, expected: ["notifications", "CONTROLLER", "broken_seams", "coverage"] },
  resolve: { input: { identifier: "OrderController" }, expected: ["com.example.shop.orders.OrderController"] },
  search: { input: { query: "out of stock" }, expected: ["OutOfStockException"] },
  trace: { input: { ids: ["POST /orders"] }, expected: ["DefaultOrderService#place", "ranked_leaves"] },
};

const { SEAMLINE_BINARY: command, SEAMLINE_INDEX_DIR } = process.env;
assert(command && SEAMLINE_INDEX_DIR, "run this with `cargo xtask e2e`");
const client = new Client({ name: "e2e", version: "1" });

/**
 * @param {string} name
 * @param {Record<string, unknown>} input
 * @returns {Promise<{ text: string, reply: { success: boolean, outcome: string, generation: number } }>}
 */
async function call(name, input) {
  const { content, isError = false } = CallToolResultSchema.parse(await client.callTool({ name, arguments: input }));
  const [block] = content;
  assert(content.length === 1 && block.type === "text", "a reply is one block of text");
  const reply = JSON.parse(block.text);
  assert.equal(reply.success, !isError, block.text);
  return { text: block.text, reply };
}

/**
 * A repository of the shop, with one method that is not committed.
 * @returns {string}
 */
function editedShop() {
  const root = mkdtempSync(join(tmpdir(), "shop-"));
  cpSync(fileURLToPath(new URL("../../../examples/shop", import.meta.url)), root, { recursive: true });
  const settings = ["-c", "user.name=e2e", "-c", "user.email=e2e@example.com", "-c", "commit.gpgsign=false"];
  for (const step of ["init -q", "add .", "commit -qm shop"]) {
    execFileSync("git", [...settings, ...step.split(" ")], { cwd: root });
  }
  const file = join(root, "orders/src/main/java/com/example/shop/orders/OrderPublisher.java");
  writeFileSync(file, readFileSync(file, "utf8").replace(/}\s*$/, "void retract() {}\n}\n"));
  return root;
}

test("the official SDK as a client", { timeout: 120_000 }, async (context) => {
  const root = editedShop();
  const corpus = ["--corpus", join(SEAMLINE_INDEX_DIR, "corpus")];
  const args = ["serve", "--tools", "all", "--root", root, ...corpus];
  const env = { SEAMLINE_INDEX_DIR, SEAMLINE_LSP_GO, SEAMLINE_DEPS: "none" };
  execFileSync(command, ["index", "--commit", "HEAD", "--root", root], { env: { ...process.env, ...env } });
  execFileSync(command, ["corpus", "build", root, ...corpus], { env: { SEAMLINE_DEPS: "none" }, stdio: "ignore" });
  await client.connect(new StdioClientTransport({ command, args, env }));
  context.after(async () => {
    await client.close();
    rmSync(root, { recursive: true, force: true });
  });
  const { tools } = await client.listTools();
  assert.deepEqual(tools.map((tool) => tool.name).sort(), Object.keys(SAMPLES).sort(), "each tool needs a sample");

  // The server builds the first index in the background.
  for (let tries = 0; tries < 50 && !(await call("resolve", SAMPLES.resolve.input)).reply.success; tries++) {
    await setTimeout(200);
  }

  const api = await call("describe_api", {});
  for (const { name, annotations } of tools) {
    await context.test(name, async () => {
      assert.equal(annotations?.readOnlyHint, true);
      assert(api.text.includes(`"name":"${name}"`), "describe_api lists it");
      const { text, reply } = await call(name, SAMPLES[name].input);
      assert.equal(reply.outcome, SAMPLES[name].outcome ?? "complete", text);
      assert(Number.isInteger(reply.generation), text);
      for (const expected of SAMPLES[name].expected) {
        assert(text.includes(expected), `no ${expected} in ${text}`);
      }
    });
  }

  await context.test("an unknown symbol is an error with near matches", async () => {
    const { text, reply } = await call("describe", { id: "OrderControler" });
    assert.equal(reply.outcome, "error", text);
    assert(text.includes("OrderController"), text);
  });
});
