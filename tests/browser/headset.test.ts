// The hunt for the forgotten chopstick, with nothing but the controllers of an emulated headset.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import type { XRDevice } from "iwer";
import { Flag } from "../../viewer/protocol";
import { launch } from "./open";
import { DINNER_DISPLAY, Viewer, recordStarvation, view } from "./viewer";

declare const headset: XRDevice;
type Side = "left" | "right";
type Point = number[];

const EMULATOR = `${readFileSync("node_modules/iwer/build/iwer.min.js", "utf8")};
  window.headset = new IWER.XRDevice(IWER.metaQuest3);
  headset.installRuntime({ forceInstall: true });`;

const distance = (a: Point, b: Point) => Math.hypot(...a.map((part, i) => part - (b[i] ?? 0)));

class Wearer {
  constructor(private readonly viewer: Viewer) {}

  /** Lets the page see the controllers' new state. */
  async frame(): Promise<void> {
    await this.viewer.page.evaluate(
      () =>
        new Promise<void>((resolve) =>
          headset.activeSession?.requestAnimationFrame(() => resolve()),
        ),
    );
  }

  async hold(side: Side, button: string, isDown: boolean): Promise<void> {
    await this.viewer.page.evaluate(
      ([s, b, value]) => headset.controllers[s]?.updateButtonValue(b, value),
      [side, button, Number(isDown)] as const,
    );
    await this.frame();
  }

  async press(side: Side, button: string): Promise<void> {
    await this.hold(side, button, true);
    await this.hold(side, button, false);
  }

  async push(side: Side, x: number, y: number): Promise<void> {
    for (const axes of [
      [x, y],
      [0, 0],
    ] as const) {
      await this.viewer.page.evaluate(
        ([s, [across, along]]) => headset.controllers[s]?.updateAxes("thumbstick", across, along),
        [side, axes] as const,
      );
      await this.frame();
    }
  }

  async place(side: Side, [x = 0, y = 0, z = 0]: Point): Promise<void> {
    await this.viewer.page.evaluate(
      ([s, ...to]) => void headset.controllers[s]?.position.set(...to),
      [side, x, y, z] as const,
    );
    await this.frame();
  }

  /** Turns the right controller to a point in the room. */
  async aim([x = 0, y = 0, z = 0]: Point): Promise<void> {
    await this.viewer.page.evaluate(
      (to) => {
        const { position, quaternion } = headset.controllers.right ?? headset;
        const [dx, dy, dz] = [to.x - position.x, to.y - position.y, to.z - position.z];
        quaternion.set(dy, -dx, 0, Math.hypot(dx, dy, dz) - dz).normalize();
      },
      { x, y, z },
    );
    await this.frame();
  }

  /** Where a point of the scene is in the room. */
  inRoom(point: Point): Promise<Point> {
    return this.viewer.page.evaluate((place) => {
      const { root } = window.takt.stage?.world ?? {};
      return root?.localToWorld(root.position.clone().fromArray(place)).toArray() ?? [];
    }, point);
  }

  async find(name: string): Promise<Point> {
    await this.viewer.page.waitForFunction(() => window.takt.stage?.world.table.isAtRest);
    return this.inRoom((await this.viewer.locate(name)).place);
  }

  async select(name: string): Promise<string> {
    await this.aim(await this.find(name));
    await this.press("right", "trigger");
    return this.card(name);
  }

  /** The state that hangs below the selected actor. */
  async card(name: string): Promise<string> {
    const shown = await this.viewer.page.waitForFunction((wanted) => {
      const text = window.takt.stage?.world.cards.texts.at(-1);
      return window.takt.app.selected?.detail?.fields && text?.startsWith(wanted) && text;
    }, name);
    return String(await shown.jsonValue());
  }

  cells(): Promise<string[]> {
    return this.viewer.page.evaluate(
      () => window.takt.stage?.hands.panel.cells.map(({ text }) => text) ?? [],
    );
  }

  /** Presses the first cell of the panel that has this text, `across` of the way from its left. */
  async touch(text: string, across = 0.5): Promise<void> {
    const point = await this.viewer.page.waitForFunction(
      ([wanted, share]) => {
        const { panel } = window.takt.stage?.hands ?? {};
        const cell = panel?.cells.find((each) => each.text === wanted && each.press);
        return cell && panel?.locate({ ...cell, width: 2 * share * cell.width }).toArray();
      },
      [text, across] as const,
    );
    await this.aim((await point.jsonValue()) ?? []);
    await this.press("right", "trigger");
  }
}

void test("a seated user finds the chopstick that nobody holds, and the Put that was never sent", async (context) => {
  const { url, server } = await view(recordStarvation(), "--config", DINNER_DISPLAY);
  const browser = await launch();
  context.after(() => Promise.all([browser.close(), server.end("SIGINT")]));
  const viewer = await Viewer.open(browser, url, { width: 120, height: 80, script: EMULATOR });
  const wearer = new Wearer(viewer);
  const scale = () => viewer.page.evaluate(() => window.takt.stage?.world.root.scale.x ?? 0);
  await viewer.page.evaluate(() => void headset.position.set(0, 1.2, 0));
  await viewer.page.dispatchEvent("#enter-vr:not([hidden])", "click");
  await viewer.page.waitForFunction(() => window.takt.stage?.world.showsSelectedCard);
  await wearer.place("left", [-0.45, 0.85, -0.25]);
  await wearer.place("right", [0.2, 1.3, -0.2]);

  // Late in the dinner, a chopstick of Arendt's is held although she is not eating.
  await viewer.move(() => wearer.touch("Timeline", 0.75));
  assert.doesNotMatch(await wearer.select("Arendt"), /holding|eating/);
  const cards = [await wearer.select("chopstick0"), await wearer.select("chopstick1")];
  const stuck = `chopstick${cards.findIndex((card) => /heldBy.*Arendt/s.test(card))}`;
  assert.match(await wearer.select(stuck), /heldBy/);

  // She goes into the focus area by hand, and the chopstick by a button.
  const focus = await viewer.page.evaluate(
    () => window.takt.stage?.world.placement.focus ?? { x: 0, z: 0 },
  );
  const [from, to] = [await wearer.find("Arendt"), await wearer.inRoom([focus.x, 0.3, focus.z])];
  await wearer.aim(from);
  await wearer.hold("right", "squeeze", true);
  await wearer.place(
    "right",
    [0.2, 1.3, -0.2].map((part, i) => part + (to[i] ?? 0) - (from[i] ?? 0)),
  );
  assert.ok(distance(await wearer.find("Arendt"), to) < 0.01);
  await wearer.hold("right", "squeeze", false);
  await wearer.place("right", [0.2, 1.3, -0.2]);
  await viewer.page.waitForFunction(() => window.takt.app.model.focused.size === 1);

  // From the start, her turns lead to the one that takes a Busy while holding, and sends no Put.
  await wearer.select("Arendt");
  await wearer.touch("Breakpoint");
  await viewer.move(() => wearer.touch("Start"));
  await viewer.move(() => wearer.touch("Continue"));
  while (!/holding.*next Busy/s.test(await wearer.card("Arendt"))) {
    await viewer.move(() => wearer.press("right", "trigger"));
    assert.ok((await viewer.actor("Arendt")).flags & Flag.alive);
  }
  const culprit = await viewer.position();
  assert.ok((await viewer.move(() => wearer.press("right", "a-button"))) > culprit);
  assert.match(await wearer.card("Arendt"), /^Arendt +thinking.*forgetful = true/s);
  const effects = await viewer.page.evaluate(
    (number) => window.takt.app.model.history.find(({ turn }) => turn === number)?.effects ?? [],
    culprit + 1,
  );
  assert.ok(effects.length > 0 && !effects.some(([, , what]) => what.endsWith("Put")));
  assert.equal((await viewer.actor(stuck)).behaviour, "heldBy");
  await wearer.touch("History");
  const [row = ""] = (await wearer.cells()).filter((text) => /^\d+ +Arendt ‹ Busy/.test(text));
  assert.equal(await viewer.move(() => wearer.touch(row)), culprit);

  await wearer.touch("Find");
  await wearer.touch("z");
  await wearer.touch("/user/table/Spinoza");
  await wearer.card("Spinoza");
  await wearer.press("left", "y-button");
  await viewer.page.waitForFunction(() => window.takt.app.model.focused.size === 2);
  for (const tab of ["Flame", "Sequence", "Choices", "Room"]) await wearer.touch(tab);

  // The world grows by stick and by both hands, and a teleport brings the aimed spot underfoot.
  const small = await scale();
  await wearer.push("left", 0, -1);
  const larger = await scale();
  assert.ok(larger > small);
  await wearer.aim([0, 5, 0]);
  for (const side of ["left", "right"] as const) await wearer.hold(side, "squeeze", true);
  await wearer.place("right", [0.85, 1.75, -0.15]);
  for (const side of ["left", "right"] as const) await wearer.hold(side, "squeeze", false);
  assert.ok(Math.abs((await scale()) / larger - 2) < 0.01);
  await wearer.place("right", [0.2, 1.3, -0.2]);
  await wearer.touch("Life size");
  assert.ok(Math.abs((await scale()) - 1) < 1e-6);
  await wearer.aim(await wearer.inRoom([1, 0, -1]));
  await wearer.push("right", 0, -1);
  assert.ok(distance(await wearer.inRoom([1, 0, -1]), [0, 0, 0]) < 0.05);

  await wearer.aim([0, 5, 0]);
  await viewer.page.evaluate(() => headset.activeSession?.end());
  await viewer.settled();
  assert.equal(await scale(), 1);
  await viewer.close();
});
