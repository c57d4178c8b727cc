// Arranges discs around a centre so that none overlap.
import type { Topography } from "./protocol";

/** A hub is a ring whose one very large member, if it has one, sits in the middle. */
export type Plan = Topography | "hub" | "spiral";

export interface Spot {
  radius: number;
  x: number;
  z: number;
}

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** A new order must shorten the messages' paths to this share, or it is not worth the upheaval. */
const WORTH_MOVING = 0.9;

function widest(spots: Spot[]): number {
  return spots.reduce((most, { radius }) => Math.max(most, radius), 0);
}

function ring(spots: Spot[], least: number): number {
  const sum = spots.reduce((total, { radius }) => total + radius, 0);
  let distance = least;
  if (spots.length > 1)
    for (const { radius } of spots)
      distance = Math.max(
        distance,
        (1.25 * radius) / Math.sin(Math.min((Math.PI * radius) / sum, Math.PI / 2)),
      );
  let before = 0;
  for (const spot of spots) {
    const angle = Math.PI * (1 + (2 * before + spot.radius - (spots[0]?.radius ?? 0)) / sum);
    spot.x = distance * Math.cos(angle);
    spot.z = distance * Math.sin(angle);
    before += spot.radius;
  }
  return distance + widest(spots);
}

function hub(spots: Spot[]): number {
  const largest = widest(spots);
  const others = spots.filter(({ radius }) => radius < largest / 2);
  const middle = spots.find(({ radius }) => radius === largest);
  if (!middle || others.length !== spots.length - 1) return ring(spots, 0);
  middle.x = middle.z = 0;
  return ring(others, largest + widest(others));
}

/** A spot's place depends only on its index, so a family can grow without anyone moving. */
function spiral(spots: Spot[]): number {
  const pitch = 1.2 * widest(spots);
  spots.forEach((spot, index) => {
    const distance = pitch * Math.sqrt(index + 0.5);
    spot.x = distance * Math.cos(index * GOLDEN_ANGLE);
    spot.z = distance * Math.sin(index * GOLDEN_ANGLE);
  });
  return pitch * (Math.sqrt(spots.length) + 1);
}

function grid(spots: Spot[], columns: number): number {
  const pitch = 2.3 * widest(spots);
  const rows = Math.ceil(spots.length / columns);
  spots.forEach((spot, index) => {
    spot.x = pitch * ((index % columns) - (columns - 1) / 2);
    spot.z = pitch * (Math.floor(index / columns) - (rows - 1) / 2);
  });
  return (pitch * Math.hypot(columns, rows)) / 2;
}

/** Sets each spot's place, and returns the radius of the whole. */
export function arrange(spots: Spot[], plan: Plan): number {
  switch (plan) {
    case "hub":
      return hub(spots);
    case "ring":
      return ring(spots, 0);
    case "spiral":
      return spiral(spots);
    case "grid":
      return grid(spots, Math.ceil(Math.sqrt(spots.length)));
    case "line":
      return grid(spots, spots.length);
  }
}

type Traffic<T> = Map<T, Map<T, number>>;

function pairsOf<T>(traffic: Traffic<T>): { a: T; b: T; count: number }[] {
  return [...traffic].flatMap(([a, row]) => [...row].map(([b, count]) => ({ a, b, count })));
}

/** An order in which those who talk most are neighbours. */
export function chainByTraffic<T>(members: T[], traffic: Traffic<T>): T[] {
  let chains = members.map((member) => [member]);
  for (const { a, b } of pairsOf(traffic).sort((one, other) => other.count - one.count)) {
    const first = chains.find((chain) => chain[0] === a || chain.at(-1) === a);
    const second = chains.find((chain) => chain[0] === b || chain.at(-1) === b);
    if (!first || !second || first === second) continue;
    if (first.at(-1) !== a) first.reverse();
    first.push(...(second[0] === b ? second : second.reverse()));
    chains = chains.filter((chain) => chain !== second);
  }
  return chains.flat();
}

/** That order if it makes a clearly better ring, or else the old one. */
export function orderByTraffic<T>(members: T[], traffic: Traffic<T>): T[] {
  const length = (order: T[]) =>
    pairsOf(traffic).reduce((sum, { a, b, count }) => {
      const gap = Math.abs(order.indexOf(a) - order.indexOf(b));
      return sum + Math.log2(1 + count) * Math.min(gap, order.length - gap);
    }, 0);
  const order = chainByTraffic(members, traffic);
  return length(order) < WORTH_MOVING * length(members) ? order : members;
}
