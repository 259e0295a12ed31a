import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { button, compiled, glspy, openTab, seen, until, withPage } from "./support.js";

const GL = ["-lEGL", "-lGLESv2"];
const status = (page, text) => seen(page.getByRole("status"), text);

async function dragAcross(page, element, from, to) {
  const { x, y, width } = await element.boundingBox();
  await page.mouse.move(x + from * width, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + to * width, y + 20, { steps: 3 });
  await page.mouse.up();
}

test("from the flame graph to a slow frame, its function and its lines", () => {
  glspy("profile", "-o", "frames.glspy", "--", compiled("framed", ...GL), 100, "hitches");
  const whole = glspy("report", "frames.glspy", "--hide-system");
  return withPage(["frames.glspy"], async (page) => {
    await status(page, `${whole.samples.toLocaleString("en")} samples`);
    await page.getByLabel("Hide system").check();
    const flame = page.getByRole("application", { name: "Flame graph" });
    await until(async () => {
      await flame.hover({ position: { x: 20, y: 27 } });
      return (await page.getByRole("status").first().textContent()).includes(": main framed.c:");
    });
    await flame.dblclick({ position: { x: 20, y: 27 } });
    await seen(page.getByRole("table", { name: "Source" }), "collect_garbage();");
    await button(page, "Zoom out").click();

    await openTab(page, "Heaviest");
    const first = page.getByRole("table", { name: "Heaviest functions" }).getByRole("row").nth(1);
    await seen(first, whole.functions[0].name);
    await seen(first, `${whole.functions[0].self_pct.toFixed(1)}%`);
    await dragAcross(page, page.getByRole("img", { name: "Overview" }), 0.5, 0.9);
    await page.waitForURL(/time=/);
    const time = /time=([\d.-]+)/.exec(page.url())[1];
    assert.ok(Math.abs(parseFloat(time) / whole.seconds - 0.5) < 0.01, time);
    await status(page, `${glspy("report", "frames.glspy", "--time", time).samples.toLocaleString("en")} samples`);
    await button(page, "Whole run").click();

    await openTab(page, "Slow frames");
    await button(page, "frame 49").click();
    await status(page, "frames 49 to 49");
    await openTab(page, "Bottom up");
    await page.getByRole("treeitem").first().getByText("collect_garbage").click();
    await page.keyboard.press("ArrowRight");
    await seen(page.getByRole("treeitem", { level: 2 }), "main");
    await openTab(page, "Calls");
    await button(page.getByRole("table", { name: "Callers" }), "main").click();

    await button(page, "Whole run").click();
    await openTab(page, "Source");
    const lines = page.getByRole("table", { name: "Source" });
    await lines.getByText("physics(").click();
    await lines.getByText("animation();").click({ modifiers: ["Shift"] });
    const range = /lines=([\d-]+)/;
    await page.waitForURL((url) => new Set(range.exec(url.hash)?.[1].split("-")).size === 2);
    const { sum } = glspy("source", "frames.glspy", "--function", "main", "--lines", range.exec(page.url())[1]);
    assert.ok(sum.total_pct > 10);
    await page.reload();
    await status(page, `Lines ${sum.first_line} to ${sum.last_line}: ${sum.total_pct.toFixed(1)}%`);
    await openTab(page, "Assembly");
    await seen(page.getByRole("table", { name: "Assembly" }), "; physics");
  });
});

test("a thread filter, and names that are markup", () => {
  const program = compiled("split", "-g0");
  execFileSync("objcopy", ["--redefine-sym", "heavy=<img src=x>", program]);
  glspy("profile", "-o", "split.glspy", "--", program, 100, 1);
  const [worker] = glspy("report", "split.glspy", "--thread", "worker-0").threads;
  return withPage(["split.glspy"], async (page) => {
    await openTab(page, "Top down");
    await seen(page.getByRole("tree"), "main");
    await page.getByLabel("Thread", { exact: true }).selectOption(String(worker.tid));
    await until(async () => (await page.getByRole("tree").getByText("main", { exact: true }).count()) === 0);
    await page.getByRole("tree").getByText("<img src=x>").click();
    await seen(page, "has no lines");
    await seen(page.getByRole("table", { name: "Assembly" }), "mul");
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("the threads' timeline shows a frame's critical path, and a deadlock its cycle", () => {
  glspy("profile", "--threads", "-o", "loader.glspy", "--", compiled("loader", ...GL));
  glspy("profile", "--threads", "--duration", 1, "-o", "stuck.glspy", "--", compiled("paths"), "deadlock");
  return withPage(["loader.glspy", "stuck.glspy"], async (page) => {
    await page.getByRole("link", { name: "loader.glspy" }).click();
    await openTab(page, "Threads");
    await page.getByLabel("Frames", { exact: true }).fill("20");
    await page.keyboard.press("Enter");
    await seen(page.getByRole("table", { name: "Critical path" }).getByRole("row").first(), "decoder");
    await seen(page.getByRole("table", { name: "Concurrency" }), "decode_texture");
    await seen(page, "If nobody had to wait for mutex asset_lock");
    const timeline = page.getByRole("application", { name: "Timeline" });
    const pointed = () => page.locator(".timeline").getByRole("status").textContent();
    await until(async () => {
      await timeline.hover({ position: { x: 500 + Math.random() * 10, y: 45 } });
      return (await pointed()).includes("waits: mutex asset_lock");
    });
    const pathPixels = await timeline.evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((red, at) => at % 4 === 0 && red > 200 && data[at + 1] < 110 && data[at + 3] > 200).length;
    });
    assert.ok(pathPixels > 1500, String(pathPixels));
    await page.mouse.move(0, 0);
    const before = parseFloat(await pointed());
    await timeline.press("+");
    await until(async () => Math.abs(before / parseFloat(await pointed()) - 1.6) < 0.05);
    await page.getByText("mutex asset_lock", { exact: false }).last().click();
    await seen(page, "use_texture");

    await page.getByLabel("Open beside").selectOption({ label: "stuck.glspy" });
    const stuck = page.getByRole("region", { name: "stuck.glspy" });
    await openTab(stuck, "Threads");
    await seen(stuck.getByRole("alert"), "waits for mutex shared_lock, and so for locker");
    await seen(page.getByRole("region", { name: "loader.glspy" }).getByRole("complementary"), "decoder");
  });
});
