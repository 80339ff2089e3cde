// node replay.mjs CHROMIUM FLOW COOKIES: parses a Recorder flow, and performs it.
import { readFile } from "node:fs/promises";
import { createRunner, PuppeteerRunnerExtension, parse } from "@puppeteer/replay";
import puppeteer from "puppeteer-core";

const [executablePath, path, cookies] = process.argv.slice(2);
const flow = parse(JSON.parse(await readFile(path, "utf8")));
const browser = await puppeteer.launch({ executablePath, args: ["--no-sandbox", "--no-proxy-server"] });
try {
  await browser.setCookie(...JSON.parse(cookies));
  const extension = new PuppeteerRunnerExtension(browser, await browser.newPage(), { timeout: 20_000 });
  await (await createRunner(flow, extension)).run();
} finally {
  await browser.close();
}
