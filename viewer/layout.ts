// Where actors stand, in metres. Each family sits around and below its parent. An actor keeps its
// seat while it is stopped or not yet created, so that neither a death nor a step back moves others.
import type { Actor } from "./model";
import { Flag, type Topography } from "./protocol";
import { type Plan, type Spot, arrange, orderByTraffic } from "./seating";

export type Point = [x: number, y: number, z: number];

export interface Disc {
  x: number;
  z: number;
  radius: number;
  kind: "family" | "system" | "focus";
}

const LARGEST_RING = 24;
const LARGEST_OPEN_FAMILY = 100;
/** How many empty seats a family keeps before it gives one away. */
const SPARE_SEATS = 10;
const LEAF_RADIUS = 0.3;
const FOLDED_RADIUS = 0.45;
const GROUND = 0.16;
const AREA_GAP = 0.15;

export function isOpen(actor: Actor, opened: Map<string, boolean>): boolean {
  const isSmall = actor.family.alive <= LARGEST_OPEN_FAMILY;
  // A guardian's size is that of the whole program.
  return (
    opened.get(actor.path) ??
    (actor.description.isSystem ? false : isSmall || !hasManyChildren.has(actor))
  );
}

const hasManyChildren = new WeakSet<Actor>();

/** A seat for an actor, or with none a topography's group or an area's root. */
class Seat implements Spot {
  radius = LEAF_RADIUS;
  x = 0;
  z = 0;
  height = GROUND;
  above?: Seat;
  family?: Family;

  constructor(public actor?: Actor) {}
}

class Family {
  seats: Seat[] = [];
  readonly vacant = new Set<Seat>();
  readonly traffic = new Map<Seat, Map<Seat, number>>();
  needsOrder = false;

  constructor(readonly topography?: Topography) {}

  get plan(): Plan {
    return this.topography ?? (this.seats.length > LARGEST_RING ? "spiral" : "hub");
  }
}

const BY_PATH = new Intl.Collator("en", { numeric: true });

function byRank({ actor: a }: Seat, { actor: b }: Seat): number {
  const ranks = (a?.description.topography?.rank ?? 0) - (b?.description.topography?.rank ?? 0);
  return ranks || BY_PATH.compare(a?.path ?? "", b?.path ?? "");
}

export interface Placement {
  shown: Actor[];
  folded: Set<Actor>;
  /** Parent and child, in small families. */
  stems: [Actor, Actor][];
  discs: Disc[];
  focus: Disc;
}

export class Layout {
  /** Where the user has put actors, by path. */
  readonly pins = new Map<string, Point>();
  private seats: (Seat | undefined)[] = [];
  private readonly groups = new Map<number, Seat>();
  private readonly user = new Seat();
  private readonly system = new Seat();

  constructor(private readonly opened: Map<string, boolean>) {}

  /** Call it when an actor is created, stops, or is uncreated. */
  note(actor: Actor): void {
    const isAlive = actor.has(Flag.alive);
    let seat = this.seats[actor.slot];
    if (seat && seat.above !== this.hostOf(actor)) this.forget(actor);
    seat = this.seats[actor.slot] ?? (actor.exists ? this.seat(actor) : undefined);
    if (seat && isAlive) seat.above?.family?.vacant.delete(seat);
    else if (seat) seat.above?.family?.vacant.add(seat);
  }

  forget(actor: Actor): void {
    const seat = this.seats[actor.slot];
    if (seat?.actor !== actor) return;
    seat.above?.family?.vacant.add(seat);
    seat.actor = seat.family = this.seats[actor.slot] = undefined;
  }

  /** Counts a message between the two relatives that its ends descend from. True for a new pair. */
  count(from: Actor, to: Actor): boolean {
    for (let a = this.seats[from.slot]; a; a = a.above)
      for (let b = this.seats[to.slot]; b; b = b.above) {
        const family = a.above?.family;
        if (a.above !== b.above || !family) continue;
        if (a === b || family.plan !== "hub") return false;
        const row = family.traffic.get(a) ?? new Map<Seat, number>();
        const count = row.get(b) ?? 0;
        family.traffic.set(a, row.set(b, count + 1));
        family.needsOrder ||= count === 0;
        return count === 0;
      }
    return false;
  }

  /** Calls `put` for each actor that is to be seen. */
  place(
    focused: Set<Actor>,
    put: (actor: Actor, x: number, y: number, z: number) => void,
  ): Placement {
    this.measure(this.user);
    this.measure(this.system);
    const reach = Math.max(1, this.user.radius);
    const guests = [...focused].map((actor) => ({ actor, radius: LEAF_RADIUS * 1.3, x: 0, z: 0 }));
    const radius = Math.max(0.55, arrange(guests, "ring"));
    const focus: Disc = { ...beside(reach, radius, -0.95), kind: "focus" };
    const system: Disc = { ...beside(reach, this.system.radius, Math.PI + 1), kind: "system" };
    const placement: Placement = {
      shown: [],
      folded: new Set(),
      stems: [],
      discs: [system, focus],
      focus,
    };

    const visit = (seat: Seat, x: number, z: number): void => {
      const { actor, family } = seat;
      let y = seat.height;
      if (actor) {
        if (!actor.exists) return;
        const fixed =
          (this.pins.size > 0 ? this.pins.get(actor.path) : undefined) ?? actor.description.at;
        if (fixed) [x, y, z] = fixed;
        if (!actor.has(Flag.focused)) {
          placement.shown.push(actor);
          put(actor, x, Math.max(y, GROUND), z);
        }
      }
      if (!family) return;
      if (actor && !isOpen(actor, this.opened)) {
        if (actor.family.alive > 0) placement.folded.add(actor);
        return;
      }
      if (family.seats.length > 1 && seat !== this.system)
        placement.discs.push({ x, z, radius: seat.radius, kind: "family" });
      for (const child of family.seats) {
        visit(child, x + child.x, z + child.z);
        const parent = actor ?? seat.above?.actor;
        if (family.seats.length <= LARGEST_RING && child.actor?.exists && parent)
          placement.stems.push([parent, child.actor]);
      }
    };
    visit(this.user, 0, 0);
    visit(this.system, system.x, system.z);
    for (const { actor, x, z } of guests) {
      placement.shown.push(actor);
      put(actor, focus.x + x, GROUND * 2, focus.z + z);
    }
    return placement;
  }

  private hostOf(actor: Actor): Seat {
    const { parent, description } = actor;
    const area = description.isSystem ? this.system : this.user;
    const belongs = parent && parent.description.isSystem === description.isSystem;
    const host = () => (belongs ? (this.seats[parent.slot] ?? this.seat(parent)) : area);
    if (!description.topography) return host();
    let group = this.groups.get(description.topography.group);
    if (group?.family?.topography !== description.topography.kind) {
      group = new Seat();
      group.family = new Family(description.topography.kind);
      group.above = host();
      (group.above.family ??= new Family()).seats.push(group);
      this.groups.set(description.topography.group, group);
    }
    return group;
  }

  private seat(actor: Actor): Seat {
    const host = this.hostOf(actor);
    const family = (host.family ??= new Family());
    let [seat] = family.vacant.size > SPARE_SEATS ? family.vacant : [];
    if (seat?.actor) this.forget(seat.actor);
    if (!seat) family.seats.push((seat = new Seat()));
    family.vacant.delete(seat);
    family.needsOrder ||= family.topography !== undefined;
    if (host.actor && family.seats.length > LARGEST_OPEN_FAMILY) hasManyChildren.add(host.actor);
    seat.actor = actor;
    seat.above = host;
    return (this.seats[actor.slot] = seat);
  }

  private measure(seat: Seat): void {
    const { actor, family } = seat;
    seat.height = GROUND;
    if (!family || (actor && !isOpen(actor, this.opened))) {
      seat.radius =
        (family ? FOLDED_RADIUS : LEAF_RADIUS) * (actor?.description.isSystem ? 0.62 : 1);
      return;
    }
    if (family.needsOrder)
      family.seats = family.topography
        ? family.seats.sort(byRank)
        : orderByTraffic(family.seats, family.traffic);
    family.needsOrder = false;
    for (const child of family.seats) {
      this.measure(child);
      seat.height = Math.max(seat.height, child.height);
    }
    seat.radius = arrange(family.seats, family.plan);
    if (actor)
      seat.height +=
        0.2 +
        0.1 * Math.min(seat.radius, 20) +
        (family.seats.length === 1 && family.seats[0]?.actor ? 0.3 : 0);
  }
}

/** A disc that touches the users' area, in the direction `angle`. */
function beside(reach: number, radius: number, angle: number): Omit<Disc, "kind"> {
  const distance = reach + radius + AREA_GAP;
  return { x: distance * Math.cos(angle), z: distance * Math.sin(angle), radius };
}
