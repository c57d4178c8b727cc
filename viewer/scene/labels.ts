// Text that keeps its size and faces the eye, in one draw call. Labels that would cover a more
// important one are left out.
import * as THREE from "three";
import { FONT, makeCanvas, shortened } from "../canvas";
import { Batch, SEE_THROUGH, material } from "./batch";
import { TABLE_GLSL } from "./table";

/** In the atlas, which has two texels to a pixel. */
const CELL = { width: 512, height: 44 };
const COLUMNS = 4;
const ROWS = 46;
const MOST_SHOWN = 100;

const VERTEX_GLSL = /* glsl */ `
  ${TABLE_GLSL}
  attribute vec4 anchor, patchOf, style;
  uniform float pixel;
  varying vec2 texel;
  varying vec4 colour;
  void main() {
    vec4 seen = modelViewMatrix * vec4(anchor.xyz, 1.);
    vec2 size = vec2(patchOf.z, ${CELL.height}.);
    seen.xy += (position.xy * size * .5 * style.z + vec2(0., anchor.w)) * pixel * -seen.z;
    texel = (patchOf.xy + vec2(.5 + position.x, .5 - position.y) * size) / vec2(${COLUMNS * CELL.width}., ${ROWS * CELL.height}.);
    colour = vec4(unpack(style.x), style.y);
    gl_Position = projectionMatrix * seen;
  }`;

const FRAGMENT_GLSL = /* glsl */ `
  uniform sampler2D atlas;
  varying vec2 texel;
  varying vec4 colour;
  void main() { gl_FragColor = colour * texture2D(atlas, texel); }`;

export interface Label {
  text: string;
  at: THREE.Vector3;
  /** In pixels above `at`. */
  lift: number;
  rgb: number;
  opacity?: number;
  scale?: number;
}

interface Patch {
  x: number;
  y: number;
  width: number;
}

export class Labels {
  /** What was drawn last. */
  texts: string[] = [];
  private readonly brush = makeCanvas(CELL.width, CELL.height);
  private readonly stamp = new THREE.Texture(this.brush.canvas);
  private readonly atlas = new THREE.DataTexture(null, COLUMNS * CELL.width, ROWS * CELL.height);
  /** Least recently used first. */
  private readonly patches = new Map<string, Patch>();
  private readonly uniforms = { atlas: { value: this.atlas }, pixel: { value: 0 } };
  private readonly batch = new Batch(
    new THREE.PlaneGeometry(),
    material(this.uniforms, VERTEX_GLSL, FRAGMENT_GLSL, { ...SEE_THROUGH, depthTest: false }),
    ["anchor", "patchOf", "style"],
  );

  constructor(private readonly renderer: THREE.WebGLRenderer) {
    this.atlas.minFilter = this.atlas.magFilter = THREE.LinearFilter;
    this.atlas.source.dataReady = false;
    this.atlas.needsUpdate = true;
    this.brush.font = `500 25px ${FONT}`;
    this.brush.textBaseline = "middle";
    this.brush.lineJoin = "round";
    this.brush.lineWidth = 7;
    this.brush.strokeStyle = "#0b0f1ad0";
    this.brush.fillStyle = "#fff";
  }

  get mesh(): THREE.Mesh {
    return this.batch.mesh;
  }

  /**
   * Shows what fits of `labels`, most important first. `toView` leads to the eye's space, in which
   * a pixel spans the angle `pixel`. False if some must wait for the next frame, since painting a new
   * text takes a while.
   */
  set(
    labels: Iterable<Label>,
    toView: THREE.Matrix4,
    pixel: number,
    mostPaintings: number,
  ): boolean {
    const taken: [x: number, y: number, halfWidth: number][] = [];
    const seen = new THREE.Vector3();
    let paintings = 0;
    this.texts = [];
    for (const { text, at, lift, rgb, opacity = 1, scale = 1 } of labels) {
      if (seen.copy(at).applyMatrix4(toView).z >= 0) continue;
      const x = seen.x / -seen.z / pixel;
      const y = seen.y / -seen.z / pixel + lift;
      const half =
        (scale * (this.patches.get(text)?.width ?? Math.min(CELL.width, 14 * text.length))) / 4;
      if (
        taken.some(
          (other) => Math.abs(other[1] - y) < 14 && Math.abs(other[0] - x) < other[2] + half,
        )
      )
        continue;
      if (!this.patches.has(text) && ++paintings > mostPaintings) continue;
      const patch = this.patchFor(text);
      this.batch
        .add(at.x, at.y, at.z, lift)
        .add(patch.x, patch.y, patch.width, 0)
        .add(rgb, opacity, scale, 0);
      this.texts.push(text);
      if (taken.push([x, y, half]) === MOST_SHOWN) break;
    }
    this.batch.end();
    this.uniforms.pixel.value = pixel;
    return paintings <= mostPaintings;
  }

  private patchFor(text: string): Patch {
    const patch = this.patches.get(text) ?? this.paint(text);
    this.patches.delete(text);
    this.patches.set(text, patch);
    return patch;
  }

  private paint(text: string): Patch {
    const index = this.patches.size;
    let { x, y } = {
      x: (index % COLUMNS) * CELL.width,
      y: Math.floor(index / COLUMNS) * CELL.height,
    };
    const [oldest] = this.patches;
    if (oldest && index === COLUMNS * ROWS) {
      ({ x, y } = oldest[1]);
      this.patches.delete(oldest[0]);
    }
    const { brush } = this;
    const shown = shortened(brush, text, CELL.width - 12);
    brush.clearRect(0, 0, CELL.width, CELL.height);
    brush.strokeText(shown, 6, CELL.height / 2);
    brush.fillText(shown, 6, CELL.height / 2);
    this.renderer.copyTextureToTexture(this.stamp, this.atlas, null, new THREE.Vector2(x, y));
    return { x, y, width: Math.ceil(brush.measureText(shown).width) + 12 };
  }
}
