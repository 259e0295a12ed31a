// How quick the viewer is in Debian's Chromium, and what an open dashboard costs the program.
import { spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { built, compiled, glspy, seen, startBrowser, startViewer } from "../browser/support.js";

const PAIRS = 15;
const DRAWSTORM = built("tests/workloads/drawstorm");
const ENDLESS = "100000000";

const percentile = (values, rank) => [...values].sort((a, b) => a - b)[Math.round((values.length - 1) * rank)];
const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);

/** The median, and the order statistics that hold it 95 times in 100. */
function spread(values, digits, unit) {
  const outside = 0.5 - 0.98 / Math.sqrt(values.length) - 1 / values.length;
  const [low, median, high] = [outside, 0.5, 1 - outside].map((rank) => percentile(values, rank).toFixed(digits));
  return `${median}${unit} (${low} to ${high})`;
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** In turns, the one or the other goes first. */
async function pairs(measure, baseline, combine, count = PAIRS) {
  const results = [];
  for (let pair = 0; pair < count; pair++) {
    const before = pair % 2 ? await baseline(pair) : undefined;
    const measured = await measure(pair);
    results.push(combine(measured, before ?? (await baseline(pair))));
  }
  return results;
}

/** Runs in the page. */
function pictureShown(alt) {
  return new Promise((resolve) => {
    const look = () => {
      const image = document.querySelector(".zoom img");
      if (image?.alt === alt && image.complete) resolve();
      else requestAnimationFrame(look);
    };
    look();
  });
}

async function firstPicture(page) {
  const view = async () => {
    let viewer;
    const ms = await timed(async () => {
      viewer = await startViewer("storm.glspy");
      await page.goto(viewer.url, { waitUntil: "commit" });
      await page.evaluate(pictureShown, "The frame’s picture");
    });
    await Promise.all([page.goto("about:blank"), viewer.stop()]);
    return ms;
  };
  const ratios = await pairs(
    view,
    () => timed(() => glspy("dump", "storm.glspy", "-o", "a.png")),
    (a, b) => a / b,
  );
  row("From `view` to the first picture, against one `dump`", spread(ratios, 2, "×"), "≤ 3×");
}

async function stepping(page) {
  const calls = glspy("draws", "storm.glspy").draws.map(({ call }) => call);
  const [shown, bare] = await Promise.all([startViewer("storm.glspy"), startViewer("storm.glspy")]);
  const replay = (call) => fetch(`${bare.url}api/captures/0/picture?call=${call}`).then((reply) => reply.arrayBuffer());
  const after = (draw) => `The picture after call ${calls[draw]}`;
  await page.goto(`${shown.url}#file=0&call=${calls[1000]}&tab=Info`);
  await Promise.all([seen(page, "None differs"), replay(calls[1000])]);
  await page.getByRole("tab", { name: "State" }).click();
  await page.getByRole("slider").focus();
  await page.evaluate(`window.pictureShown = ${pictureShown}`);
  const step = async (pair) => {
    await sleep(200);
    return page.evaluate(
      async (alt) => {
        const start = performance.now();
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
        await window.pictureShown(alt);
        return performance.now() - start;
      },
      after(1001 + pair),
    );
  };
  const alone = async (pair) => (await sleep(200), timed(() => replay(calls[1001 + pair])));
  row("A step, beyond what the replay needs", spread(await pairs(step, alone, (a, b) => a - b), 0, " ms"), "≤ 50 ms");

  let requests = 0;
  page.on("request", (request) => (requests += request.url().includes("/picture")));
  const lag = await page.evaluate(
    async (alt) => {
      for (let press = 0; press < 500; press++) {
        await new Promise((resolve) => setTimeout(resolve, 2));
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft", repeat: true, bubbles: true }));
      }
      const start = performance.now();
      await window.pictureShown(alt);
      return performance.now() - start;
    },
    after(500 + PAIRS),
  );
  row("500 steps back with a held key", `${requests} pictures; the last after ${lag.toFixed(0)} ms`, "No queue");
  await Promise.all([shown.stop(), bare.stop()]);
}

async function scrolling(page) {
  glspy("capture", "--frame", "1-100", "-o", "long.glspy", "--", DRAWSTORM, 102);
  const viewer = await startViewer("long.glspy");
  await page.goto(`${viewer.url}#file=0&list=Calls&tab=Info`);
  await seen(page, "None differs");
  const gaps = await page.getByRole("listbox").evaluate(async (list) => {
    const times = [];
    for (let frame = 0; frame < 600; frame++) {
      list.scrollTop += frame % 60 ? 40 : list.scrollHeight / 11;
      times.push(await new Promise(requestAnimationFrame));
    }
    return times.slice(1).map((time, index) => time - times[index]);
  });
  const calls = glspy("info", "long.glspy").call_count.toLocaleString("en");
  const [median, slow] = [0.5, 0.95].map((rank) => percentile(gaps, rank).toFixed(1));
  row(`Scrolling ${calls} calls: the page's frame time`, `${median} ms; 95% within ${slow} ms`, "16.7 ms");
  await viewer.stop();
}

async function withProgram(words, work) {
  const env = { ...process.env, GALLIUM_NOOP: "1", LD_PRELOAD: built("libglspy.so") };
  const program = spawn(DRAWSTORM, words, { env, stdio: "ignore" });
  await sleep(2000);
  await work(program.pid, () => glspy("ctl", "--pid", program.pid).frame).finally(() => program.kill());
}

async function dashboardMemory(page, pid, frame) {
  const viewer = await startViewer();
  const browser = await page.context().newCDPSession(page);
  const mibAfter = async (frames) => {
    for (const end = frame() + frames; frame() < end;) await sleep(1000);
    await browser.send("HeapProfiler.collectGarbage");
    const server = /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${viewer.pid}/status`, "utf8"))[1] * 1024;
    return [(await browser.send("Runtime.getHeapUsage")).usedSize, server].map((bytes) => (bytes / 2 ** 20).toFixed(1));
  };
  await page.goto(`${viewer.url}#pid=${pid}`);
  const [early, late] = [await mibAfter(100_000), await mibAfter(1_000_000)];
  row(
    "The dashboard's memory over 1,000,000 frames",
    `page ${early[0]} to ${late[0]} MiB; server ${early[1]} to ${late[1]} MiB`,
    "Flat",
  );
  await viewer.stop();
}

/** Frame times drift within seconds, so the viewer and the browser are stopped and continued for short blocks. */
async function dashboardCost(page, pid, frame) {
  const viewer = await startViewer();
  await page.goto(`${viewer.url}#pid=${pid}`);
  await seen(page, /a second/);
  await sleep(5000);
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const signal = (name) => [viewer.pid, ...processInfo.map(({ id }) => id)].forEach((id) => process.kill(id, name));
  const frameMs = async (name) => {
    signal(name);
    const [first, start] = [frame(), performance.now()];
    await sleep(500);
    const last = frame();
    return (performance.now() - start) / (last - first);
  };
  const ratios = await pairs(
    () => frameMs("SIGCONT"),
    () => frameMs("SIGSTOP"),
    (a, b) => a / b,
    151,
  );
  signal("SIGCONT");
  row("Frame time with the dashboard open on the same machine", spread(ratios, 3, "×"), "≤ 1.03×");
  await viewer.stop();
}

/** Zooms in and out, a step in each of the page's frames. */
async function timeline(page) {
  glspy("profile", "--threads", "-o", "waits.glspy", "--", compiled("waiter"), "waits", 170000, 10000);
  const { events } = glspy("info", "waits.glspy").profile;
  const viewer = await startViewer("waits.glspy");
  await page.goto(`${viewer.url}#file=0&view=Threads`);
  await seen(page, "Critical path");
  await page.locator("canvas[aria-busy=false]").waitFor();
  const times = await page.getByRole("application", { name: "Timeline" }).evaluate(async (canvas) => {
    const [times, { left, top }] = [[], canvas.getBoundingClientRect()];
    for (let step = 0, before = await new Promise(requestAnimationFrame); step < 400; step++) {
      const deltaY = step < 200 ? -20 : 20;
      canvas.dispatchEvent(new WheelEvent("wheel", { deltaY, clientX: left + 500, clientY: top + 40, bubbles: true }));
      const now = await new Promise(requestAnimationFrame);
      times.push(now - before);
      before = now;
    }
    return times;
  });
  const [median, slow] = [0.5, 0.95].map((rank) => percentile(times, rank).toFixed(1));
  row(
    `Zooming a timeline of ${events.toLocaleString("en")} events: the page's frame time`,
    `${median} ms; 95% within ${slow} ms`,
    "16.7 ms",
  );
  await Promise.all([page.goto("about:blank"), viewer.stop()]);
}

const scratch = mkdtempSync(`${tmpdir()}/glspy-bench-`);
process.chdir(scratch);
process.env.EGL_PLATFORM = "surfaceless";
const browser = await startBrowser();
const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
page.setDefaultTimeout(120_000);
glspy("capture", "--frame", 3, "-o", "storm.glspy", "--", DRAWSTORM, 5);
console.log("| Measure | Median (95% interval) | Target |\n|---|---|---|");
await firstPicture(page);
await stepping(page);
await scrolling(page);
await timeline(page);
await withProgram([ENDLESS, "10"], (pid, frame) => dashboardMemory(page, pid, frame));
await withProgram([ENDLESS], (pid, frame) => dashboardCost(page, pid, frame));
await browser.close();
rmSync(scratch, { recursive: true });
