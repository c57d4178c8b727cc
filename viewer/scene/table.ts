// Each actor's place and look, in two textures that every shader reads by the actor's slot. Moving
// an actor therefore moves its mailbox, its markers and its arrows, at the cost of four numbers.
import * as THREE from "three";

const WIDTH = 512;

export const TABLE_GLSL = /* glsl */ `
  uniform highp sampler2D places, looks;
  ivec2 cell(float slot) { return ivec2(int(slot) % ${WIDTH}, int(slot) / ${WIDTH}); }
  vec4 placeOf(float slot) { return texelFetch(places, cell(slot), 0); }
  vec4 lookOf(float slot) { return texelFetch(looks, cell(slot), 0); }
  vec3 unpack(float rgb) { int bits = int(rgb); return vec3(bits >> 16, bits >> 8 & 255, bits & 255) / 255.; }`;

/** Beyond this many, actors jump to their places instead of gliding. */
const MOST_GLIDING = 3000;
const GLIDE_MS = 90;

function texture(data: Float32Array): THREE.DataTexture {
  const made = new THREE.DataTexture(
    data,
    WIDTH,
    data.length / 4 / WIDTH,
    THREE.RGBAFormat,
    THREE.FloatType,
  );
  made.needsUpdate = true;
  return made;
}

function grown(data: Float32Array, length: number): Float32Array<ArrayBuffer> {
  const larger = new Float32Array(length);
  larger.set(data);
  return larger;
}

export class Table {
  /** x, y, z and radius, which is 0 for an actor that is not shown. */
  places = new Float32Array(4 * WIDTH);
  targets = new Float32Array(4 * WIDTH);
  /** Colour, bytecodes, whether it is dimmed, and whether it is in focus. */
  private looks = new Float32Array(4 * WIDTH);
  readonly uniforms = {
    places: { value: texture(this.places) },
    looks: { value: texture(this.looks) },
  };
  private gliding: number[] = [];

  reserve(slots: number): void {
    if (4 * slots <= this.places.length) return;
    const length = 4 * WIDTH * Math.ceil((1.5 * slots) / WIDTH);
    this.targets = grown(this.targets, length);
    for (const name of ["places", "looks"] as const) {
      this[name] = grown(this[name], length);
      this.uniforms[name].value.dispose();
      this.uniforms[name].value = texture(this[name]);
    }
  }

  setLook(slot: number, rgb: number, bytecodes: number, isDim: boolean, isFocused: boolean): void {
    this.looks[4 * slot] = rgb;
    this.looks[4 * slot + 1] = bytecodes;
    this.looks[4 * slot + 2] = Number(isDim);
    this.looks[4 * slot + 3] = Number(isFocused);
    this.uniforms.looks.value.needsUpdate = true;
  }

  /** `fill` gives each shown actor its target. All others shrink away. */
  retarget<T>(
    fill: (put: (slot: number, x: number, y: number, z: number, radius: number) => void) => T,
  ): T {
    const { places, targets } = this;
    for (let at = 3; at < targets.length; at += 4) targets[at] = 0;
    const result = fill((slot, x, y, z, radius) => {
      const at = 4 * slot;
      targets[at] = x;
      targets[at + 1] = y;
      targets[at + 2] = z;
      targets[at + 3] = radius;
      if (places[at + 3] === 0) for (let i = at; i < at + 3; i++) places[i] = targets[i] ?? 0;
    });
    this.gliding = [];
    for (let at = 0; at < targets.length && this.gliding.length <= MOST_GLIDING; at += 4)
      if (this.distanceLeft(at) > 0) this.gliding.push(at);
    if (this.gliding.length > MOST_GLIDING) this.glide(Infinity);
    return result;
  }

  /** True while some actor is still on its way. */
  glide(elapsedMs: number): boolean {
    const { places, targets } = this;
    if (this.isAtRest) return false;
    const share = 1 - Math.exp(-elapsedMs / GLIDE_MS);
    if (elapsedMs === Infinity) places.set(targets);
    this.gliding = this.gliding.filter((at) => {
      const hasArrived = this.distanceLeft(at) * (1 - share) < 0.003;
      for (let i = at; i < at + 4; i++) {
        const [place, target] = [places[i] ?? 0, targets[i] ?? 0];
        places[i] = hasArrived ? target : place + (target - place) * share;
      }
      return !hasArrived;
    });
    this.uniforms.places.value.needsUpdate = true;
    return true;
  }

  get isAtRest(): boolean {
    return this.gliding.length === 0;
  }

  isShown(slot: number): boolean {
    return (this.targets[4 * slot + 3] ?? 0) > 0;
  }

  placeOf(slot: number, out = new THREE.Vector3()): THREE.Vector3 {
    return out.fromArray(this.places, 4 * slot);
  }

  radiusOf(slot: number): number {
    return this.places[4 * slot + 3] ?? 0;
  }

  /** The slot of the nearest actor that `ray` meets, or -1. `slack` is an angle that forgives a near miss. */
  pick({ origin, direction }: THREE.Ray, slots: number, slack: number): number {
    const { places } = this;
    const { x: dx, y: dy, z: dz } = direction;
    let best = -1;
    let bestScore = Infinity;
    for (let at = 0; at < 4 * slots; at += 4) {
      const radius = 1.35 * (places[at + 3] ?? 0);
      if (radius === 0) continue;
      const x = (places[at] ?? 0) - origin.x;
      const y = (places[at + 1] ?? 0) - origin.y;
      const z = (places[at + 2] ?? 0) - origin.z;
      const along = x * dx + y * dy + z * dz;
      const miss = x * x + y * y + z * z - along * along;
      const reach = radius + slack * along;
      if (along < -radius || miss > reach * reach) continue;
      // A true hit beats any near miss.
      const score = miss <= radius * radius ? along : 1e9 + miss;
      if (score < bestScore) [best, bestScore] = [at / 4, score];
    }
    return best;
  }

  private distanceLeft(at: number): number {
    let sum = 0;
    for (let i = at; i < at + 4; i++)
      sum += Math.abs((this.places[i] ?? 0) - (this.targets[i] ?? 0));
    return sum;
  }
}
