// Headless Chromium uses the page of `seamline ui`, and the file of `seamline map`, on a copy of examples/shop.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const HOSTILE = `</script><img src=x onerror=alert(1)>"&amp;`;
const FAULTS = `package com.example.shop.orders;
class Faults {
    org.springframework.web.client.RestTemplate http;
    org.springframework.kafka.core.KafkaTemplate<String, String> kafka;
    void restock() { http.delete("http://inventory/no/such/route"); }
    void shout() { kafka.send(${JSON.stringify(HOSTILE)}, ""); }
}`;

const binary = process.env.SEAMLINE_BINARY;
const folder = mkdtempSync(join(tmpdir(), "seamline-browser-"));
const root = join(folder, "shop");
const sources = join(root, "orders/src/main/java/com/example/shop/orders");
const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("SEAMLINE_"));
const env = { ...Object.fromEntries(inherited), SEAMLINE_DEPS: "none", SEAMLINE_MODEL: "none" };
const servers = [];
let browser;
let url;

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome", "chrome.exe"];
  const paths = process.env.PATH.split(delimiter).flatMap((place) => names.map((name) => join(place, name)));
  const found = process.env.CHROMIUM ?? paths.find((path) => existsSync(path));
  assert.ok(found, "Install Chromium, or set CHROMIUM to the path of a browser that is built on it.");
  return found;
}

async function serve(...options) {
  const server = spawn(binary, ["ui", "--port", "0", "--root", root, ...options], { env });
  servers.push(server);
  const [line] = await once(createInterface(server.stderr), "line");
  return line.slice(line.indexOf("http://"));
}

/** Fails on any error, breach of the content security policy, dialog, or request to elsewhere. */
async function visit(address, steps, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 800 }, ...options });
  const faults = [];
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`));
  page.on("request", (it) => it.url().startsWith(address.split("#")[0]) || faults.push(`a request: ${it.url()}`));
  await page.goto(address);
  const panel = page.locator("#panel");
  const heading = (name) => panel.getByRole("heading", { name, exact: true }).waitFor();
  const click = (name) => panel.getByRole("link", { name, exact: true }).first().click();
  await steps({ page, panel, heading, click });
  assert.deepEqual(faults, []);
  await page.close();
}

before(async () => {
  const shop = fileURLToPath(new URL("../../../examples/shop", import.meta.url));
  cpSync(shop, root, { recursive: true, filter: (path) => !path.includes(".seamline") });
  writeFileSync(join(sources, "Faults.java"), FAULTS);
  url = await serve();
  browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-quic"] });
});

after(async () => {
  await browser?.close();
  await Promise.all(servers.map((server) => server.kill() && once(server, "exit")));
  rmSync(folder, { recursive: true, force: true });
});

test("an arrow leads to its handler's source and callees, and the back button returns", () =>
  visit(url, async ({ page, panel, heading, click }) => {
    await page.locator("#canvas .link", { hasText: "web → orders" }).locator("text").click();
    await heading("web → orders");
    assert.equal(await page.locator("#canvas .link.lit").count(), 1);
    await click("OrderController#cancel(long)");
    await heading("OrderController#cancel(long)");
    assert.match(await panel.locator(".source").innerText(), /@DeleteMapping/);
    await click("OrderService#cancel(long)");
    await heading("Callers (1)");
    await page.goBack();
    await page.goBack();
    await heading("web → orders");
  }));

test("the keyboard alone searches, and traces into other services", () =>
  visit(url, async ({ page, panel, heading }) => {
    await heading("Service map");
    await page.keyboard.type("/DefaultOrderService#place");
    await heading("Search: DefaultOrderService#place");
    for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
    await heading("DefaultOrderService#place(PlaceOrderRequest)");
    for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    await heading("Trace of DefaultOrderService#place(PlaceOrderRequest)");
    const entered = await panel.locator(".tree ul .tag.service").allInnerTexts();
    assert.ok(entered.includes("inventory") && entered.includes("notifications"), String(entered));
    await page.keyboard.press("Escape");
    await heading("Service map");
  }));

test("broken seams are marked on the map, in the list and in a trace", () =>
  visit(url, async ({ page, panel, heading, click }) => {
    await heading("Broken seams (2)");
    assert.equal(await page.locator("#canvas .link.broken").count(), 2);
    await click("orders → inventory");
    await click("Faults#restock()");
    await click("Trace what it runs");
    await panel.locator(".tree .tag.broken").waitFor();
  }));

test("the map is drawn around one service, zooms, and is dark where the system is", () =>
  visit(
    `${url}#place?id=service:web`,
    async ({ page, click }) => {
      await click("Draw only its links");
      await page.getByRole("link", { name: "Whole map" }).waitFor();
      assert.deepEqual(await page.locator("#canvas .node text").allTextContents(), ["orders", "web"]);
      const width = async () => (await page.locator("#canvas .node").first().boundingBox()).width;
      const fitted = await width();
      await page.keyboard.press("+");
      assert.ok((await width()) > fitted);
      assert.match(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), /^rgb\(\d\d, \d\d,/);
    },
    { colorScheme: "dark" },
  ));

test("names stay text, in the page and in the saved file", async () => {
  const file = join(folder, "map.html");
  execFileSync(binary, ["map", "--root", root, "--out", file], { env });
  for (const address of [url, pathToFileURL(file).href]) {
    await visit(address, async ({ page, panel, heading }) => {
      await page.locator("#canvas .node", { hasText: HOSTILE }).click();
      await heading(`kafka ${HOSTILE}`);
      assert.match(await panel.innerText(), /Faults#shout\(\)/);
      await page.getByRole("searchbox").fill(HOSTILE);
      await heading("On the map (1)");
      assert.equal(await page.locator("img").count(), 0);
    });
  }
});

test("an edit shows when the reader comes back, as partial where it cannot be followed", () =>
  visit(url, async ({ page, panel }) => {
    await page.locator("#standing", { hasText: "complete" }).waitFor();
    const frozen = await serve("--frozen");
    const vague =
      "class Vague { public void go(org.springframework.web.client.RestTemplate h, String u) { h.delete(u); } }";
    writeFileSync(join(sources, "Vague.java"), vague);
    await page.evaluate(() => dispatchEvent(new Event("focus")));
    await panel.getByText("Partial: 1 place could add to this").waitFor();

    await Promise.all(servers.splice(0, 1).map((watcher) => watcher.kill() && once(watcher, "exit")));
    rmSync(join(sources, "Vague.java"));
    await visit(frozen, ({ panel }) => panel.getByText("Stale: files have changed").waitFor());
  }));
