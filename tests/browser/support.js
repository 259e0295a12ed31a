// Runs the viewer, and Debian's Chromium on it.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const built = (path) => `${process.env.BUILD}/${path}`;
const command = built(process.env.SANITIZER ? "glspy-preloading" : "glspy");

export function glspy(...words) {
  const output = execFileSync(command, [words[0], "--json", ...words.slice(1)].map(String), { stdio: "pipe" });
  return JSON.parse(output);
}

/** Builds one of tests/profiled in the current folder. */
export function compiled(name, ...flags) {
  const source = fileURLToPath(new URL(`../profiled/${name}.c`, import.meta.url));
  execFileSync("cc", ["-O2", "-g", "-pthread", source, "-o", name, ...flags]);
  return `./${name}`;
}

export async function startViewer(...words) {
  const child = spawn(command, ["view", "--no-browser", ...words], { stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(child, "exit");
  const [url] = await once(createInterface(child.stdout), "line");
  return { url, pid: child.pid, stop: () => (child.kill(), ended) };
}

export function startBrowser() {
  const found = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath: found, args: ["--disable-gpu"] });
}

/** Fails if the page throws, breaks its security policy or asks another host for anything. */
export async function withPage(words, work) {
  const [viewer, browser] = await Promise.all([startViewer(...words), startBrowser()]);
  const faults = [];
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => request.url().includes(new URL(viewer.url).host) || faults.push(request.url()));
    await page.goto(viewer.url);
    await work(page, viewer);
    assert.deepEqual(faults, []);
  } finally {
    await Promise.all([browser.close(), viewer.stop()]);
  }
}

export async function until(holds) {
  for (let tries = 0; !(await holds()); tries++) {
    assert.ok(tries < 1200, `never held: ${holds}`);
    await sleep(50);
  }
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const openTab = (page, name) => page.getByRole("tab", { name, exact: true }).click();
export const seen = (scope, text) => scope.getByText(text).first().waitFor();

/** The pixel of an image as the page shows it. */
export function pixelOf(image, x, y) {
  return image.evaluate(
    async (element, [x, y]) => {
      await element.decode().catch(() => undefined);
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      context.drawImage(element, -x, -y);
      return context.getImageData(0, 0, 1, 1).data.slice(0, 3).join();
    },
    [x, y],
  );
}

export async function typeShader(page, source) {
  await page.getByRole("textbox", { name: "Shader source" }).click();
  await page.keyboard.press("Control+a");
  await page.keyboard.press("Backspace");
  await page.keyboard.insertText(source);
}
