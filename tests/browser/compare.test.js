import assert from "node:assert/strict";
import { test } from "node:test";
import { built, button, compiled, glspy, pixelOf, seen, startBrowser, until, withPage } from "./support.js";

const FRAMED = compiled("framed", "-lEGL", "-lGLESv2");
for (const style of ["usual", "hitches"])
  glspy("profile", "--threads", "-o", `${style}.glspy`, "--", FRAMED, 100, style);

test("runs and captures are compared", () => {
  for (const name of ["plain", "shader"])
    glspy("capture", "--frame", 1, "-o", `${name}.glspy`, "--", built("tests/probes/variants"), name);
  return withPage(["usual.glspy", "hitches.glspy", "plain.glspy", "shader.glspy"], async (page) => {
    await page.getByRole("link", { name: "Compare" }).first().click();
    await seen(page, glspy("compare", "usual.glspy", "hitches.glspy").explanation);
    await seen(page.getByRole("table", { name: "Functions" }).getByRole("row").first(), "collect_garbage");
    await seen(page.getByRole("table", { name: "Frame figures" }), "p99");
    await seen(page.getByRole("table", { name: "Critical path" }), "framed");
    await page.getByRole("application", { name: "Flame graph" }).press("ArrowDown");
    await seen(page.getByRole("status"), /^[+−][\d.]+ ms per frame, from/);
    await button(page, "Swap").click();
    await seen(page.getByRole("table", { name: "Functions" }).getByRole("row").first(), /^−\d/);
    await page.getByRole("link", { name: "Side by side" }).click();
    await until(async () => (await page.getByRole("application", { name: "Flame graph" }).count()) === 2);

    await page.goBack();
    await page.getByLabel("before", { exact: true }).selectOption({ label: "plain.glspy" });
    await seen(page.getByRole("alert"), "nothing in common");
    await page.getByLabel("after", { exact: true }).selectOption({ label: "shader.glspy" });
    await seen(page, "8 draws match, of which 1 changed");
    await seen(page, "vec4(shade, 0.9,");
    const difference = page.getByRole("img", { name: "difference" });
    assert.match(await pixelOf(difference, 60, 5), /^2\d\d,0,0$/);
    assert.match(await pixelOf(difference, 5, 5), /^(\d+),\1,\1$/);
    await page.getByRole("link", { name: "draw 7" }).first().click();
    await page.waitForURL(/file=2&call=/);
  });
});

for (const format of ["perfetto", "folded"]) {
  test(`speedscope reads the ${format} export`, async () => {
    const path = format === "folded" ? "stacks.txt" : "trace.json";
    glspy("export", "hitches.glspy", "--format", format, "-o", path);
    const browser = await startBrowser();
    try {
      const page = await browser.newPage();
      const complaints = [];
      page.on(
        "console",
        (message) =>
          /discard|unbalanced|Tried to|Failed to load format/i.test(message.text()) && complaints.push(message.text()),
      );
      await page.goto(new URL("../../node_modules/speedscope/dist/release/index.html", import.meta.url).href);
      await page.locator("input[type=file]").setInputFiles(path);
      await seen(page, "Sandwich");
      await page.keyboard.press("3");
      const wanted = format === "folded" ? ["collect_garbage"] : ["collect_garbage", "frame 49", "running"];
      await until(async () => {
        const text = await page.locator("body").textContent();
        wanted.splice(0, wanted.length, ...wanted.filter((name) => !text.includes(name)));
        await page.keyboard.press("n");
        return wanted.length === 0;
      });
      assert.deepEqual(complaints.slice(0, 3), []);
    } finally {
      await browser.close();
    }
  });
}
