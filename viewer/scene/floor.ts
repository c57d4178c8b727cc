// The ground: a fading grid, and a disc under each family and area.
import * as THREE from "three";
import type { Disc } from "../layout";
import { Batch, SEE_THROUGH, material } from "./batch";
import { TABLE_GLSL } from "./table";

const VERTEX_GLSL = /* glsl */ `
  ${TABLE_GLSL}
  attribute vec4 where, style;
  varying vec2 fromMiddle, ground;
  varying vec4 colour;
  varying float pitch;
  void main() {
    fromMiddle = position.xy;
    ground = where.xy + position.xy * where.z;
    colour = vec4(unpack(style.x), style.y);
    pitch = style.z;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(ground.x, 0., ground.y, 1.);
  }`;

const FRAGMENT_GLSL = /* glsl */ `
  varying vec2 fromMiddle, ground;
  varying vec4 colour;
  varying float pitch;
  void main() {
    float reach = length(fromMiddle), pixel = fwidth(reach);
    vec2 squares = ground / max(pitch, .01), toLine = abs(fract(squares - .5) - .5) / fwidth(squares);
    float grid = (.3 + .7 * (1. - min(1., min(toLine.x, toLine.y)))) * smoothstep(1., .2, reach);
    float edge = 1. - smoothstep(0., 1.5 * pixel, abs(reach - 1. + 2. * pixel));
    float disc = (.1 + .16 * pow(reach, 6.)) * step(reach, 1. - pixel) + .75 * edge;
    gl_FragColor = vec4(colour.rgb, colour.a * (pitch > 0. ? grid : disc));
  }`;

export const DISC_COLOURS = { family: 0x5b7cc9, system: 0xe0566b, focus: 0x35d6b4 };
const MOST_DISCS = 2000;

export class Floor {
  private readonly batch = new Batch(
    new THREE.CircleGeometry(1.03, 16),
    material({}, VERTEX_GLSL, FRAGMENT_GLSL, SEE_THROUGH),
    ["where", "style"],
  );

  get mesh(): THREE.Mesh {
    return this.batch.mesh;
  }

  set(discs: Disc[], reach: number): void {
    const pitch = 0.5 * 4 ** Math.floor(Math.log(Math.max(1, reach / 3)) / Math.log(4));
    this.batch.add(0, 0, 2 * reach, 0).add(0x4a639e, 0.3, pitch, 0);
    for (const { x, z, radius, kind } of discs.slice(0, MOST_DISCS))
      this.batch.add(x, z, radius, 0).add(DISC_COLOURS[kind], kind === "family" ? 0.6 : 0.8, 0, 0);
    this.batch.end();
  }
}
