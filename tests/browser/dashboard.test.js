import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { built, button, glspy, openTab, pixelOf, seen, typeShader, until, withPage } from "./support.js";

const GREEN = "#version 300 es\nout lowp vec4 green;\nvoid main() { green = vec4(0, 1, 0, 1); }";

test("watch, toggle, pause, edit, diagnose and capture a running program", () =>
  withPage(["--", built("glspy-demo"), "--size", "96x54"], async (page) => {
    await seen(page, /\d fps now\. The table has \d+ frame/);
    await page.waitForURL(/#pid=/);
    const pid = Number(/#pid=(\d+)/.exec(page.url())[1]);
    const status = () => glspy("ctl", "--pid", pid);
    const draws = page
      .getByRole("row", { name: /^Draws/ })
      .getByRole("cell")
      .last();
    assert.equal(await draws.textContent(), String(status().draws));

    await seen(page, /The table has \d\d+ frames/);
    await page.getByLabel("no-draws").click();
    await seen(page.getByRole("region", { name: "Changes" }), /→ .* ms \(-\d+%\)/);
    assert.deepEqual(status().overrides, ["no-draws"]);
    glspy("ctl", "--pid", pid, "--override", "none");
    await seen(page, "no-draws off");
    assert.equal(await page.getByLabel("no-draws").isChecked(), false);

    await page.keyboard.press("p");
    await seen(page, "Paused before frame");
    const { frame } = status();
    await page.getByLabel("Preview").click();
    await button(page, "Step").click();
    await seen(page, `Paused before frame ${frame + 1}`);
    const preview = page.getByAltText("The program’s picture");
    assert.notEqual(await pixelOf(preview, 48, 27), "0,0,0");
    await button(page, "Resume").click();
    await button(page, "Pause").waitFor();
    await page.getByLabel("Speed").selectOption("50");
    await until(() => status().pace_ms === 50);

    await openTab(page, "Shaders");
    const shader = await page.getByRole("option", { name: "tone map fragment" }).getAttribute("value");
    await page.getByLabel("Shader", { exact: true }).selectOption(shader);
    await typeShader(page, GREEN);
    await button(page, "Apply to the program").click();
    await until(async () => (await pixelOf(preview, 48, 27)) === "0,255,0");
    await button(page, "Revert").click();
    await until(async () => (await pixelOf(preview, 48, 27)) !== "0,255,0");

    await button(page, "Diagnose").click();
    await seen(page, "Experimenting");
    await button(page, "Cancel").click();
    await page.route("**/diagnose", (route) => route.continue({ postData: '{"seconds": "10"}' }));
    await button(page, "Diagnose").click();
    await seen(page, "99% interval");
    await seen(page.locator(".experiments"), "no pixels");
    assert.deepEqual([status().overrides, status().pace_ms], [[], 0]);

    await button(page, "Capture").click();
    await page.getByAltText("The frame’s picture").waitFor();
    assert.ok(existsSync("glspy-demo-1.glspy"));
    await page.keyboard.press("End");
    await page.keyboard.press("ArrowLeft");
    await openTab(page, "Shaders");
    await typeShader(page, GREEN);
    await button(page, "Apply to the program").click();
    await until(() => status().edited_programs === 1);
    await button(page, "Revert").click();
    await until(() => status().edited_programs === 0);

    await page.getByRole("link", { name: "glspy", exact: true }).click();
    await page.getByRole("link", { name: "glspy-demo-1.glspy" }).waitFor();
    await page.getByRole("link", { name: /^glspy-demo --size/ }).click();
    await seen(page, /fps now/);
    process.kill(pid);
    await seen(page, "The program has ended");
    await page.getByRole("link", { name: "See the other programs." }).click();
    await seen(page, "has ended with status 143");
  }));
