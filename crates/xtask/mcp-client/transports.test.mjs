// The official SDK works over both transports, with the old handshake and with the revision that has none.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const { SEAMLINE_BINARY: command, SEAMLINE_INDEX_DIR: folder } = process.env;
assert(command && folder, "run this with `cargo xtask e2e`");
const root = ["--root", fileURLToPath(new URL("../../../examples/shop", import.meta.url))];
const env = { SEAMLINE_INDEX_DIR: join(folder, "transports"), SEAMLINE_DEPS: "none", SEAMLINE_HTTP_TOKEN: "e2e" };
execFileSync(command, ["index", ...root], { env });

/** @type {Record<string, (context: import("node:test").TestContext) => Promise<import("@modelcontextprotocol/client").Transport>>} */
const TRANSPORTS = {
  stdio: async () => new StdioClientTransport({ command, args: ["serve", ...root], env }),
  http: async (context) => {
    const server = spawn(command, ["serve", "--http", "0", ...root], { env });
    context.after(() => server.kill());
    let said = "";
    while (!said.includes("\n")) {
      said += await once(server.stderr, "data");
    }
    const url = new URL(said.slice(said.indexOf("http://")).trim());
    return new StreamableHTTPClientTransport(url, { requestInit: { headers: { Authorization: "Bearer e2e" } } });
  },
};

for (const [name, open] of Object.entries(TRANSPORTS)) {
  for (const revision of ["2025-11-25", "2026-07-28"]) {
    test(`${name}, revision ${revision}`, { timeout: 60_000 }, async (context) => {
      const mode = revision < "2026" ? "legacy" : { pin: revision };
      const client = new Client({ name: "e2e", version: "1" }, { versionNegotiation: { mode } });
      context.after(() => client.close());
      await client.connect(await open(context));
      assert.equal(client.getNegotiatedProtocolVersion(), revision);
      assert.match(client.getInstructions() ?? "", /grep/);
      assert((await client.listTools()).tools.some((tool) => tool.name === "trace"));

      const found = await client.callTool({ name: "trace", arguments: { ids: ["POST /orders"] } });
      assert(!found.isError && JSON.stringify(found.content).includes("DefaultOrderService#place"));
      assert.equal((await client.callTool({ name: "describe", arguments: { id: "Nothing" } })).isError, true);
    });
  }
}
