import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { built, button, glspy, openTab, pixelOf, seen, typeShader, until, withPage } from "./support.js";

function childrenOf(pid) {
  return execFileSync("pgrep", ["-P", String(pid)], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map(Number);
}

test("step, inspect, edit a shader, and recover from a crash", () => {
  glspy("capture", "--frame", 3, "-o", "stairs.glspy", "--", built("tests/probes/staircase"));
  const { draws } = glspy("draws", "stairs.glspy");
  const after = (page, draw) => page.getByAltText(`The picture after call ${draws[draw].call}`);
  return withPage(["stairs.glspy"], async (page, viewer) => {
    const inspector = page.getByRole("tabpanel");
    await page.getByAltText("The frame’s picture").waitFor();
    await until(async () => (await page.getByRole("treeitem", { name: /glDrawArrays/ }).count()) === draws.length);
    await seen(page, /GPU (about )?[\d.]+ ms/);

    // Draw N fills the column from x = 8 N.
    await page.keyboard.press("ArrowRight");
    const empty = await pixelOf(after(page, 0), 12, 30);
    await page.keyboard.press("ArrowRight");
    const drawn = await pixelOf(after(page, 1), 12, 30);
    assert.notEqual(drawn, empty);
    await seen(inspector.locator("tr.changed"), "paint");
    await page.goBack();
    await after(page, 0).waitFor();
    await page.goForward();
    await page.reload();
    await after(page, 1).waitFor();

    const box = await after(page, 1).boundingBox();
    await page.mouse.click(box.x + (12.5 / 64) * box.width, box.y + (30.5 / 64) * box.height);
    await seen(inspector, "Pixel 12, 30");
    await seen(inspector, "draw 1 glDrawArrays");
    await seen(page.getByLabel("Pixel value"), /12, 30: .*stencil 2/);
    await page.keyboard.press("+");
    await until(async () => (await after(page, 1).boundingBox()).width > 1.9 * box.width);
    await page.getByLabel("Overlay").selectOption("changed");
    await seen(page.locator(".legend"), "504 px");
    await page.getByLabel("Overlay").selectOption("");
    await page.getByLabel("Buffer").selectOption("stencil");
    await seen(page, /stencil of the window/);
    await page.getByLabel("Buffer").selectOption("");

    await openTab(page, "Why");
    await seen(inspector, "visible");
    await openTab(page, "Mesh");
    await seen(inspector, "2 primitives");
    const mesh = page.getByRole("img", { name: "The draw’s mesh" });
    const blank = await mesh.evaluate((canvas) => canvas.cloneNode().toDataURL());
    const painting = () => mesh.evaluate((canvas) => canvas.toDataURL());
    await until(async () => (await painting()) !== blank);
    const unturned = await painting();
    await mesh.press("l");
    await until(async () => (await painting()) !== unturned);
    await openTab(page, "Lint");
    await seen(inspector, glspy("lint", "stairs.glspy").findings[0].rule);
    await openTab(page, "Info");
    await seen(inspector, "None differs");
    await openTab(page, "Resources");
    await inspector.getByRole("link", { name: /^buffer/ }).click();
    await seen(page.locator(".stage .data"), "-1, -1");
    await page.keyboard.press("End");
    await inspector.getByRole("link", { name: /texture 1/ }).click();
    await until(async () => (await pixelOf(page.getByAltText("texture 1"), 5, 5)) === "255,255,0");
    await page.getByRole("link", { name: "6", exact: true }).click();
    await seen(page.locator(".selection"), "Draw 6");
    await page.keyboard.press("Escape");

    await page.getByLabel("Search calls").fill("stencilfunc");
    await seen(page, `${glspy("calls", "stairs.glspy", "--search", "stencilfunc").calls.length} calls`);
    await openTab(page, "Draws");
    await page.getByRole("treeitem", { name: /1 ?glDrawArrays/ }).click();

    await openTab(page, "Shaders");
    await typeShader(page, "#line 40\nvoid main() {\n  gl_FragColor = nonsense;\n}");
    await page.keyboard.press("Control+Enter");
    await seen(inspector, /line 3: .*nonsense/);
    assert.match((await page.locator(".cm-lintRange-error").allTextContents()).join(""), /gl_FragColor = nonsense/);
    await typeShader(page, "void main() { gl_FragColor = vec4(1, 0, 1, 1); }");
    await button(page, "Apply to the replay").click();
    await until(async () => (await pixelOf(after(page, 1), 12, 30)) === "255,0,255");
    await seen(page, /was [\d.]+ ms|no clear change/);

    for (const worker of childrenOf(viewer.pid)) process.kill(worker, "SIGSEGV");
    await page.getByRole("treeitem", { name: /3 ?glDrawArrays/ }).click();
    await seen(page.locator(".notice"), /The replay crashed with signal 11/);
    await page.keyboard.press("ArrowLeft");
    assert.equal(await pixelOf(after(page, 2), 20, 30), "255,0,255");

    await button(page, "Revert").click();
    await until(async () => (await pixelOf(after(page, 2), 12, 30)) === drawn);
    await button(page, "Skip").click();
    await until(async () => (await pixelOf(after(page, 2), 20, 30)) === empty);

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: "dark" });
    await until(async () => (await background()) !== light);
    await button(page, "Light").click();
    assert.equal(await background(), light);

    await viewer.stop();
    await page.keyboard.press("ArrowRight");
    await seen(page, "The viewer does not answer");
  });
});

test("markup in labels, shaders and paths stays text", () => {
  const path = "<img id=planted src=y>.glspy";
  glspy("capture", "--frame", 3, "-o", path, "--", built("tests/probes/html_labels"));
  return withPage([path], async (page) => {
    const showsAsText = async (scope) => {
      await seen(scope, "<img id=planted");
      assert.equal(await page.locator("#planted").count(), 0);
    };
    await showsAsText(page.getByRole("heading"));
    await showsAsText(page.getByRole("tree"));
    await page.keyboard.press("ArrowRight");
    for (const tab of ["State", "Resources", "Time", "Shaders"]) {
      await openTab(page, tab);
      await showsAsText(page.getByRole("tabpanel", { name: tab }));
    }
    await showsAsText(page.getByRole("textbox", { name: "Shader source" }));
    await page.getByRole("link", { name: "glspy", exact: true }).click();
    await showsAsText(page.locator(".start"));
  });
});

test("a call's row shows its whole result", () => {
  glspy("capture", "--frame", 0, "-o", "first.glspy", "--", built("tests/probes/html_labels"));
  return withPage(["first.glspy"], async (page) => {
    await page.getByRole("searchbox", { name: "Search calls" }).fill("glCreateShader");
    await seen(page.getByRole("listbox"), /^GL_VERTEX_SHADER = \d+$/);
  });
});

test("the link to the picture's framebuffer names its context", () => {
  glspy("capture", "--frame", 1, "--exit", "-o", "two.glspy", "--", built("tests/probes/lasting_state"));
  const { draws } = glspy("draws", "two.glspy");
  const { draw, call, context, framebuffer } = draws.find((each) => each.context !== draws[0].context);
  return withPage(["two.glspy"], async (page) => {
    await page.getByAltText("The frame’s picture").waitFor();
    await page.goto(`${page.url()}&draw=${draw}`);
    await page.getByAltText(`The picture after call ${call}`).waitFor();
    const link = page.locator(".readout").getByRole("link", { name: /^framebuffer/ });
    assert.match(
      decodeURIComponent(await link.getAttribute("href")),
      new RegExp(`of=framebuffer:${framebuffer}@${context}`),
    );
  });
});
