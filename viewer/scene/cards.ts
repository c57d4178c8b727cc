// Panels in the scene that show an actor's state and the head of its mailbox.
import * as THREE from "three";
import { FONT, INK, fillRounded, makeCanvas, shortened } from "../canvas";
import type { Actor } from "../model";
import { counted, cssColour, shortName, stateLines, statusText } from "../words";
import type { Table } from "./table";

const WIDTH = 520;
const LINE = 32;
const MOST_LINES = 11;
const HEIGHT = (MOST_LINES + 2) * LINE;

class Card {
  readonly sprite: THREE.Sprite;
  text = "";
  private readonly brush = makeCanvas(WIDTH, HEIGHT);
  private readonly texture = new THREE.CanvasTexture(this.brush.canvas);

  constructor() {
    this.texture.generateMipmaps = false;
    this.texture.minFilter = THREE.LinearFilter;
    this.sprite = new THREE.Sprite(
      new THREE.SpriteMaterial({ map: this.texture, depthTest: false }),
    );
    this.sprite.renderOrder = 20;
  }

  show(actor: Actor): void {
    const head = actor.detail?.mailbox[0];
    const mailbox = head
      ? [`${counted(actor.depth, "message")}, next ${shortName(head.what)}`]
      : [];
    const lines = [`${actor.name}  ${statusText(actor)}`, ...mailbox, ...stateLines(actor)];
    if (lines.length > MOST_LINES) lines.splice(MOST_LINES, Infinity, "…");
    if (lines.join("\n") === this.text) return;
    this.text = lines.join("\n");
    const { brush } = this;
    brush.clearRect(0, 0, WIDTH, HEIGHT);
    brush.font = `600 23px ${FONT}`;
    const width = Math.min(
      WIDTH,
      32 + Math.max(...lines.map((line) => brush.measureText(line).width)),
    );
    this.sprite.center.set(width / WIDTH / 2, 1.13);
    fillRounded(brush, cssColour(actor.rgb), 0, 0, width, lines.length * LINE + 22, 14);
    fillRounded(brush, INK.panel, 2, 2, width - 4, lines.length * LINE + 18, 12);
    lines.forEach((line, index) => {
      brush.font = `${index === 0 ? 600 : 400} 23px ${FONT}`;
      brush.fillStyle =
        index === 0 ? cssColour(actor.rgb) : index <= mailbox.length ? INK.accent : INK.plain;
      brush.fillText(shortened(brush, line, WIDTH - 32), 16, 2 + LINE * (index + 1));
    });
    this.texture.needsUpdate = true;
  }
}

export class Cards {
  readonly group = new THREE.Group();
  private readonly cards: Card[] = [];
  private actors: Actor[] = [];

  get texts(): string[] {
    return this.cards.slice(0, this.actors.length).map(({ text }) => text);
  }

  set(actors: Actor[]): void {
    this.actors = actors;
    while (this.cards.length < actors.length) this.cards.push(new Card());
    this.cards.forEach((card, index) => {
      const actor = actors[index];
      if (actor) card.show(actor);
      if (actor) this.group.add(card.sprite);
      else card.sprite.removeFromParent();
    });
  }

  /** Hangs each below its actor, at the size of the labels. */
  place(table: Table, toView: THREE.Matrix4, pixel: number): void {
    this.actors.forEach(({ slot }, index) => {
      const sprite = this.cards[index]?.sprite;
      if (!sprite) return;
      sprite.visible = table.isShown(slot);
      table.placeOf(slot, sprite.position).y -= table.radiusOf(slot);
      const texel =
        (0.5 * pixel * -sprite.position.clone().applyMatrix4(toView).z) /
        toView.getMaxScaleOnAxis();
      sprite.scale.set(WIDTH * texel, HEIGHT * texel, 1);
    });
  }
}
