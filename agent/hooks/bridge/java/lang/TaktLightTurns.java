package java.lang;

import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Stable;

/**
 * The sends and turns that a recording notes with no call into C. See
 * agent/control/record/light_turns.h, which has the layouts.
 */
final class TaktLightTurns {
    private static final int TURN_SIZE = 64;
    private static final int ACTOR = 0;
    private static final int OWNER = 8;
    private static final int SENDER = 16;
    private static final int ORDINAL = 24;
    private static final int TIME = 32;
    private static final int NAME = 40;
    private static final int UNWRAPPED = 48;
    private static final int FIRST_EFFECT = 56;

    private static final int EFFECT_SIZE = 16;
    private static final int EFFECT_NAME = 4;
    private static final int EFFECT_TARGET = 8;
    private static final int SEND = 0;
    private static final int SYSTEM_SEND = 1;

    @Stable private static long tick;
    /** Where a takt_actor has these. */
    @Stable private static int effectsAt, hashesAt, totalsAt, timeAt;

    private TaktLightTurns() {}

    private static void start(long tickAddress, int effects, int hashes, int totals, int time) {
        tick = tickAddress;
        effectsAt = effects;
        hashesAt = hashes;
        totalsAt = totals;
        timeAt = time;
    }

    /** Returns whether the envelope has been stamped. */
    @ForceInline
    static boolean send(Object envelope, int place, long target, boolean isSystem, int name) {
        long lease = TaktLease.of(Thread.currentThread());
        if (lease == 0)
            return false;
        long count = TaktLease.get(lease + TaktLease.EFFECT_COUNT);
        if (count >= TaktLease.get(lease + TaktLease.EFFECT_LIMIT))
            return false;
        long effect = TaktLease.get(lease + TaktLease.EFFECTS) + count * EFFECT_SIZE;
        TaktLease.unsafe.putInt(null, effect, isSystem ? SYSTEM_SEND : SEND);
        TaktLease.unsafe.putInt(null, effect + EFFECT_NAME, name);
        TaktLease.put(effect + EFFECT_TARGET, target);
        TaktLease.put(lease + TaktLease.ACCESSES, 0);
        TaktLease.publish(lease + TaktLease.EFFECT_COUNT, count + 1);
        long counter = TaktLease.get(lease + TaktLease.ORDINAL);
        long ordinal = TaktLease.get(counter) + 1;
        TaktLease.put(counter, ordinal);
        TaktStamp.write(envelope, place, TaktLease.get(lease + TaktLease.SENDER), ordinal,
                        TaktLease.get(lease + TaktLease.TIME));
        return true;
    }

    /** Returns whether a light turn has begun. */
    @ForceInline
    static boolean begin(long lease, long actor, long id, int name, Object envelope, int place) {
        if (!isIn(lease, TaktLease.BETWEEN_TURNS))
            return false;
        long count = TaktLease.get(lease + TaktLease.TURN_COUNT);
        long sent = TaktStamp.time(envelope, place);
        if (sent == 0 || count >= TaktLease.get(lease + TaktLease.TURN_LIMIT) ||
            TaktLease.get(lease + TaktLease.TICK) != TaktLease.get(tick))
            return false;
        long time = 1 + later(sent, later(TaktLease.get(actor + timeAt),
                                          TaktLease.get(lease + TaktLease.TIME)));
        long turn = TaktLease.get(lease + TaktLease.TURNS) + count * TURN_SIZE;
        TaktLease.put(turn + ACTOR, actor);
        TaktLease.put(turn + OWNER, id);
        TaktLease.put(turn + SENDER, TaktStamp.sender(envelope, place));
        TaktLease.put(turn + ORDINAL, TaktStamp.ordinal(envelope, place));
        TaktLease.put(turn + TIME, time);
        TaktLease.put(turn + NAME, name);
        TaktLease.put(turn + UNWRAPPED, name);
        TaktLease.put(turn + FIRST_EFFECT, TaktLease.get(lease + TaktLease.EFFECT_COUNT));

        long seat = TaktLease.get(lease + TaktLease.MARK) & TaktStripes.SEAT_MASK;
        TaktLease.put(lease + TaktLease.TIME, time);
        TaktLease.put(lease + TaktLease.MARK, time << TaktStripes.SEAT_BITS | seat);
        TaktLease.put(lease + TaktLease.ACCESSES, 0);
        TaktLease.put(lease + TaktLease.INNER_ACCESSES, 0);
        TaktLease.put(lease + TaktLease.SENDER, id);
        TaktLease.put(lease + TaktLease.ORDINAL, actor + effectsAt);
        TaktLease.put(actor + timeAt, time);
        copyHashes(actor + hashesAt, TaktLease.get(lease + TaktLease.HASHES));
        TaktLease.put(lease + TaktLease.STATE, TaktLease.IN_LIGHT_TURN);
        TaktLease.publish(lease + TaktLease.TURN_COUNT, count + 1);
        return true;
    }

    /** Returns whether the turn was still a light one, and so has ended. */
    @ForceInline
    static boolean end(long lease, long actor) {
        if (!isIn(lease, TaktLease.IN_LIGHT_TURN))
            return false;
        TaktStripes.end(lease);
        copyHashes(TaktLease.get(lease + TaktLease.HASHES), actor + hashesAt);
        long totals = TaktLease.get(actor + totalsAt);
        if (totals != 0)
            TaktLease.add(totals, 1);
        TaktLease.publish(lease + TaktLease.STATE, TaktLease.BETWEEN_TURNS);
        return true;
    }

    /** Returns whether the turn is a light one. */
    @ForceInline
    static boolean unwrap(long lease, int name) {
        if (!isIn(lease, TaktLease.IN_LIGHT_TURN))
            return false;
        long last = TaktLease.get(lease + TaktLease.TURN_COUNT) - 1;
        TaktLease.put(TaktLease.get(lease + TaktLease.TURNS) + last * TURN_SIZE + UNWRAPPED, name);
        return true;
    }

    @ForceInline
    private static boolean isIn(long lease, int state) {
        return TaktLease.isRecording() && lease != 0 &&
            TaktLease.get(lease + TaktLease.STATE) == state;
    }

    @ForceInline
    private static long later(long first, long second) {
        return first > second ? first : second;
    }

    @ForceInline
    private static void copyHashes(long from, long to) {
        TaktLease.put(to, TaktLease.get(from));
        TaktLease.put(to + Long.BYTES, TaktLease.get(from + Long.BYTES));
    }
}
