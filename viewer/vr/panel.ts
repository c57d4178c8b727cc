// The panel on the hand: a canvas of buttons and lines, which a controller's ray presses.
import * as THREE from "three";
import type { App } from "../app";
import { FONT, INK, fillRounded, makeCanvas, shortened } from "../canvas";
import { type Cell, type Extras, Pages } from "./pages";

const WIDTH = 640;
const HEIGHT = 800;
const METRES = 0.3;
const MARGIN = 14;
const GAP = 6;

interface Placed extends Cell {
  x: number;
  y: number;
  width: number;
  height: number;
}

export class Panel {
  readonly mesh: THREE.Mesh;
  isStale = true;
  cells: Placed[] = [];
  private readonly brush = makeCanvas(WIDTH, HEIGHT);
  private readonly texture = new THREE.CanvasTexture(this.brush.canvas);
  private readonly pages: Pages;
  private hovered?: Placed;

  constructor(app: App, extras: Extras) {
    this.pages = new Pages(app, extras);
    this.texture.generateMipmaps = false;
    this.texture.minFilter = THREE.LinearFilter;
    const face = new THREE.MeshBasicMaterial({
      map: this.texture,
      transparent: true,
      depthTest: false,
    });
    this.mesh = new THREE.Mesh(new THREE.PlaneGeometry(METRES, (METRES * HEIGHT) / WIDTH), face);
    this.mesh.renderOrder = 30;
  }

  /** Floats above `hand`, or with no hand to spare at the user's left, and faces the eyes. */
  follow(hand: THREE.Object3D | undefined, eyes: THREE.Object3D): void {
    const offset = hand ? new THREE.Vector3(0, 0.22, 0) : new THREE.Vector3(-0.4, -0.25, -0.45);
    this.mesh.position.copy((hand ?? eyes).position).add(offset);
    this.mesh.lookAt(eyes.position);
    this.mesh.updateMatrixWorld();
  }

  /** Where `ray` meets it, on the canvas. */
  touch({ origin, direction }: THREE.Ray): { point: THREE.Vector2; distance: number } | undefined {
    const [hit] = new THREE.Raycaster(origin, direction).intersectObject(this.mesh);
    return (
      hit?.uv && {
        point: new THREE.Vector2(hit.uv.x * WIDTH, (1 - hit.uv.y) * HEIGHT),
        distance: hit.distance,
      }
    );
  }

  /** The middle of a cell, in the room. */
  locate({ x, y, width, height }: Placed): THREE.Vector3 {
    const point = new THREE.Vector3(x + width / 2 - WIDTH / 2, HEIGHT / 2 - y - height / 2, 0);
    return this.mesh.localToWorld(point.multiplyScalar(METRES / WIDTH));
  }

  press(point: THREE.Vector2): void {
    const cell = this.cellAt(point);
    cell?.press?.((point.x - cell.x) / cell.width);
    this.isStale = true;
  }

  draw(pointer?: THREE.Vector2): void {
    if (this.isStale) this.cells = this.arrange(this.pages.rows());
    const hovered = pointer && this.cellAt(pointer);
    if (!this.isStale && hovered === this.hovered) return;
    this.isStale = false;
    this.hovered = hovered;
    this.brush.clearRect(0, 0, WIDTH, HEIGHT);
    fillRounded(this.brush, `${INK.panel}f5`, 0, 0, WIDTH, HEIGHT, 22);
    for (const cell of this.cells) this.paint(cell);
    this.texture.needsUpdate = true;
  }

  private cellAt(point: THREE.Vector2): Placed | undefined {
    return this.cells.find(
      ({ x, y, width, height, press }) =>
        press && point.x >= x && point.x < x + width && point.y >= y && point.y < y + height,
    );
  }

  private arrange(rows: Cell[][]): Placed[] {
    let y = MARGIN;
    return rows.flatMap((row) => {
      const height = row[0]?.height ?? (row.some(({ isButton }) => isButton) ? 46 : 28);
      const unit = (WIDTH - 2 * MARGIN + GAP) / row.reduce((sum, { share = 1 }) => sum + share, 0);
      const top = y;
      let x = MARGIN;
      y += height + GAP;
      if (y > HEIGHT) return [];
      return row.map((cell) => {
        const width = unit * (cell.share ?? 1);
        x += width;
        return { ...cell, x: x - width, y: top, width: width - GAP, height };
      });
    });
  }

  private paint(cell: Placed): void {
    const { brush } = this;
    const { x, y, width, height, isButton, isOn } = cell;
    if (isButton || cell === this.hovered)
      fillRounded(
        brush,
        isOn ? INK.accent : cell === this.hovered ? "#41527a" : INK.raised,
        x,
        y,
        width,
        height,
        9,
      );
    brush.font = `${isButton ? 500 : 400} ${isButton ? 20 : 22}px ${FONT}`;
    brush.textBaseline = "middle";
    brush.textAlign = "left";
    if (cell.paint) {
      cell.paint(brush, x, y, width, height);
      return;
    }
    brush.textAlign = isButton ? "center" : "left";
    brush.fillStyle = isOn
      ? INK.panel
      : isButton && !cell.press
        ? "#5c6883"
        : (cell.colour ?? INK.plain);
    brush.fillText(
      shortened(brush, cell.text, width - 8),
      isButton ? x + width / 2 : x + 4,
      y + height / 2,
    );
  }
}
