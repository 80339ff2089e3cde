// node replay.mjs CHROMIUM FLOW COOKIES: parses a Recorder flow, performs it, and prints the seconds that took.
import { readFile } from "node:fs/promises";
import { createRunner, PuppeteerRunnerExtension, parse } from "@puppeteer/replay";
import puppeteer from "puppeteer-core";

const [executablePath, path, cookies] = process.argv.slice(2);
const flow = parse(JSON.parse(await readFile(path, "utf8")));
const args = [
  "--no-sandbox",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];
const browser = await puppeteer.launch({ executablePath, args });
try {
  await browser.setCookie(...JSON.parse(cookies));
  const page = await browser.newPage();
  page.on("pageerror", (error) => console.error(error.message));
  const extension = new PuppeteerRunnerExtension(browser, page, { timeout: 30_000 });
  const runner = await createRunner(flow, extension);
  const began = performance.now();
  await runner.run();
  console.log((performance.now() - began) / 1000);
} finally {
  await browser.close();
}
