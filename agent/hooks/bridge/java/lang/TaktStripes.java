package java.lang;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Stable;

/**
 * The stripes of a recording, which agent/control/record/stripe.h describes. C is called only to
 * wait, and to end a step.
 */
final class TaktStripes {
    /** As in agent/hooks/jdk/stripes.h. */
    static final int COUNT = 1 << 14;
    static final int LOW_LEVEL = 4;

    static final int SEAT_BITS = 16;
    static final long SEAT_MASK = (1 << SEAT_BITS) - 1;

    private static final int FREE = 0;
    private static final int LOCKED = 1;
    private static final int OPEN_TO_READERS = 2;
    private static final int MERGED = 3;
    private static final int HAS_LOCK = 1;
    private static final int BY_ADDRESS = 2;

    private static final int FIRST_STRIPE = 64;
    private static final int STRIPE_SIZE = 32;
    private static final int TOUCHED = 8;
    private static final int WRITTEN = 16;
    private static final int STREAK = 24;
    private static final int SEAT_ERA = 8;

    /** A streak is the last seat, how often in a row that came, and how many reads in a row. */
    private static final int RUN_SHIFT = 16;
    private static final int READS_SHIFT = 32;
    /** Taking a stripe back costs microseconds, which a streak must have earned. */
    private static final int RUN_TO_OWN = 512;
    private static final int READS_TO_OPEN = 64;

    @Stable private static long table;

    private TaktStripes() {}

    private static void start(long address) {
        table = address;
    }

    @ForceInline
    private static long stripe(int number) {
        return table + FIRST_STRIPE + (long)(number & COUNT - 1) * STRIPE_SIZE;
    }

    @ForceInline
    static void begin(long lease, int number, boolean isWrite) {
        take(lease, stripe(number), 0, isWrite);
    }

    /** The same on the stripe that the object's address gives. */
    @ForceInline
    static void begin(Thread thread, long lease, Object object, boolean isWrite) {
        for (;;) {
            take(lease, stripe(TaktScratch.of(thread).hashAddress(object)), BY_ADDRESS, isWrite);
            if (isInEra(lease))
                break;
            end(lease);
            enterEra(thread);
        }
    }

    @ForceInline
    static void end(long lease) {
        long seat = TaktLease.get(lease + TaktLease.SEAT);
        if (seat == 0)
            return;
        long held = TaktLease.get(seat);
        TaktLease.publish(seat, 0);
        if ((held & HAS_LOCK) != 0)
            TaktLease.publish(held & -STRIPE_SIZE, FREE);
    }

    /**
     * Whoever takes a stripe back fences this thread, so the compiler alone must keep the order.
     */
    @ForceInline
    private static void take(long lease, long stripe, int flags, boolean isWrite) {
        long seat = TaktLease.get(lease + TaktLease.SEAT);
        if (TaktLease.get(seat) == 0) {
            TaktLease.put(seat, stripe | flags);
            TaktLease.unsafe.loadFence();
            long state = TaktLease.get(stripe);
            TaktLease.unsafe.loadFence();
            if (state == seat ||
                !isWrite && state == OPEN_TO_READERS && followsWrite(lease, stripe))
                return;
        }
        lock(lease, stripe, flags, isWrite);
    }

    @ForceInline
    private static boolean followsWrite(long lease, long stripe) {
        return follows(TaktLease.get(lease + TaktLease.MARK), TaktLease.get(stripe + WRITTEN));
    }

    /** Whether a replay runs the step of `mark` no sooner than that of `other`. */
    @ForceInline
    static boolean follows(long mark, long other) {
        return mark == other || other == 0 || mark - (other | SEAT_MASK) > 0;
    }

    @DontInline
    private static void lock(long lease, long stripe, int flags, boolean isWrite) {
        // A StackOverflowError may also have left an earlier access unfinished.
        end(lease);
        long state = TaktLease.get(stripe);
        if (state == MERGED) {
            take(lease, stripe(LOW_LEVEL), flags, isWrite);
            return;
        }
        if (state == OPEN_TO_READERS && !isWrite) {
            cut(TaktLease.get(stripe + WRITTEN));
            if (followsWrite(lease, stripe)) {
                take(lease, stripe, flags, false);
                return;
            }
        }
        if (state != FREE || !TaktLease.unsafe.compareAndSetLong(null, stripe, FREE, LOCKED))
            stripe = await(stripe);
        if (stripe == 0)
            return;
        long seat = TaktLease.get(lease + TaktLease.SEAT);
        TaktLease.put(seat, stripe | flags | HAS_LOCK);
        boolean isLatest = touch(lease, stripe, isWrite);
        long next = extendStreak(lease, stripe, isWrite, isLatest);
        if (next != LOCKED) {
            TaktLease.put(seat, stripe | flags);
            TaktLease.publish(stripe, next);
        }
    }

    /** Returns whether the thread's step now follows all that have touched the stripe. */
    @ForceInline
    private static boolean touch(long lease, long stripe, boolean isWrite) {
        long last = TaktLease.get(stripe + (isWrite ? TOUCHED : WRITTEN));
        if (!follows(TaktLease.get(lease + TaktLease.MARK), last))
            cut(last);
        long mark = TaktLease.get(lease + TaktLease.MARK);
        if (isWrite)
            TaktLease.put(stripe + WRITTEN, mark);
        long touched = TaktLease.get(stripe + TOUCHED);
        boolean isLatest = isWrite || follows(mark, touched);
        TaktLease.put(stripe + TOUCHED, isLatest ? mark : touched & ~SEAT_MASK);
        return isLatest;
    }

    /** Returns the state that the stripe has earned. */
    @ForceInline
    private static long extendStreak(long lease, long stripe, boolean isWrite, boolean isLatest) {
        long streak = TaktLease.get(stripe + STREAK);
        long own = TaktLease.get(lease + TaktLease.MARK) & SEAT_MASK;
        long run = isLatest && (streak & SEAT_MASK) == own ? (char)(streak >>> RUN_SHIFT) + 1 : 1;
        long reads = isWrite ? 0 : (streak >>> READS_SHIFT) + 1;
        TaktLease.put(stripe + STREAK, own | run << RUN_SHIFT | reads << READS_SHIFT);
        if (run >= RUN_TO_OWN)
            return TaktLease.get(lease + TaktLease.SEAT);
        return reads >= READS_TO_OPEN && run < reads ? OPEN_TO_READERS : LOCKED;
    }

    /** Where the mark of the monitor's last holder is kept in this era. */
    @ForceInline
    static long placeOfMonitor(TaktScratch scratch, Object monitor) {
        return table + FIRST_STRIPE + (long)COUNT * STRIPE_SIZE +
            (long)scratch.hashAddress(monitor) * Long.BYTES;
    }

    @ForceInline
    static boolean isInEra(long lease) {
        return TaktLease.get(TaktLease.get(lease + TaktLease.SEAT) + SEAT_ERA) ==
            TaktLease.get(table);
    }

    @DontInline
    static void enterEra(Thread thread) {
        long settled = awaitEra(TaktLease.get(thread.taktContext + TaktLease.SEAT));
        if (!follows(TaktLease.get(thread.taktContext + TaktLease.MARK), settled))
            cut(settled);
        TaktScratch.renew(thread);
    }

    /** Ends the step, and begins one that follows `mark`. The thread keeps its lease. */
    static native void cut(long mark);

    /** Returns the stripe that it has locked, or 0 if the recording has ended. */
    private static native long await(long stripe);

    /** Returns a mark that all accesses of earlier eras came before. */
    private static native long awaitEra(long seat);
}
