// What the latest turns leave in the scene: arrows that fade as further turns run, lines as thick
// as their traffic, and a cross where a message was lost.
import * as THREE from "three";
import type { Actor, Model } from "../model";
import type { Id, Turn } from "../protocol";
import { shortName } from "../words";
import type { Ribbon } from "./ribbons";

const FADING_TURNS = 10;
const MOST_ARROWS = 4000;
const MOST_EDGES = 1000;
const ARROW = 0xffd79a;
export const LOST = 0xff5468;

export interface Arrow extends Ribbon {
  text: string;
}

export interface Story {
  arrows: Arrow[];
  edges: Ribbon[];
  losses: { actor: Actor; opacity: number }[];
}

const colours = new Map<string, number>();

export function rgbOf(css: string): number {
  if (!colours.has(css)) colours.set(css, new THREE.Color(css).getHex());
  return colours.get(css) ?? 0;
}

export interface Telling {
  /** The actor itself, or the folded family that stands for it. */
  shownAs(id: Id): Actor | undefined;
  /** When the page first showed the turn, in seconds. */
  startOf(turn: Turn): number;
  /** How many turns came with the last frame. None of those has faded yet. */
  burst: number;
}

export function tell(model: Model, telling: Telling): Story {
  const story: Story = { arrows: [], edges: [], losses: [] };
  const traffic = new Map<number, Ribbon>();
  const span = FADING_TURNS + telling.burst;
  let age = 0;
  for (let index = model.history.length - 1; index >= 0; index--) {
    const turn = model.history[index];
    const from = turn && telling.shownAs(turn.owner);
    if (!turn || !from) continue;
    const opacity = Math.max(0, 1 - age / span) ** 2;
    let isSeen = false;
    for (const [kind, target, what] of turn.effects) {
      const isLost = kind === "dead" || kind === "drop";
      const to = (isLost || kind === "send" || kind === "reply") && telling.shownAs(target);
      if (!to || !model.follows(turn.owner, target)) continue;
      isSeen = true;
      if (isLost && opacity > 0) story.losses.push({ actor: to, opacity });
      if (kind === "drop" || (from === to && turn.owner !== target)) continue;
      if (opacity > 0 && story.arrows.length < MOST_ARROWS) {
        const rgb = isLost ? LOST : turn.mark ? rgbOf(turn.mark) : ARROW;
        const text = story.arrows.length < 12 ? shortName(what) : "";
        story.arrows.push({
          from: from.slot,
          to: to.slot,
          arc: 0.22,
          start: telling.startOf(turn),
          rgb,
          opacity,
          width: 0.011,
          text,
        });
      }
      if (from.description.isSystem === to.description.isSystem && from !== to)
        addTraffic(traffic, from.slot, to.slot);
    }
    if (isSeen) age++;
  }
  const busiest = [...traffic.values()].reduce((most, { width }) => Math.max(most, width), 4);
  for (const edge of traffic.values()) {
    const share = Math.sqrt(edge.width / busiest);
    story.edges.push({ ...edge, width: 0.003 + 0.014 * share, opacity: 0.15 + 0.4 * share });
  }
  return story;
}

/** Counts in `width`. */
function addTraffic(traffic: Map<number, Ribbon>, one: number, other: number): void {
  const [from, to] = one < other ? [one, other] : [other, one];
  const key = from * 2 ** 24 + to;
  const edge = traffic.get(key);
  if (edge) edge.width++;
  else if (traffic.size < MOST_EDGES)
    traffic.set(key, { from, to, arc: 0, start: -1e3, rgb: 0x6f9bff, opacity: 0, width: 1 });
}
