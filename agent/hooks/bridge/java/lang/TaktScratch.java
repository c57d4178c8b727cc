package java.lang;

import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Stable;

/**
 * Where a thread of a parallel run keeps references for a moment. It is made anew after each
 * collection, since a store into an old object costs a fence or a shared cache line.
 */
final class TaktScratch {
    private static final int GOLDEN_RATIO = 0x9e3779b9;
    private static final int FIRST_DEPTH = 4;
    private static final int HASH_SHIFT = 18;

    @Stable private static long probeOffset;

    /**
     * No constant, or the JIT would see a reference read as a number, and not compile it in line.
     */
    private long offset = probeOffset;
    private Object probe;
    private long[] visits;
    /** What TaktCallback has found in a map. */
    Object found;
    /** By their depth, the monitors that the thread holds, where they are part of the order. */
    Object[] monitors;

    private TaktScratch(Object[] monitors) {
        this.monitors = monitors;
    }

    private static void start() throws NoSuchFieldException {
        probeOffset =
            Unsafe.getUnsafe().objectFieldOffset(TaktScratch.class.getDeclaredField("probe"));
    }

    @ForceInline
    static TaktScratch of(Thread thread) {
        TaktScratch scratch = thread.taktScratch;
        return scratch != null ? scratch
                               : (thread.taktScratch = new TaktScratch(new Object[FIRST_DEPTH]));
    }

    static void renew(Thread thread) {
        TaktScratch old = of(thread);
        try {
            thread.taktScratch = new TaktScratch(old.monitors.clone());
            thread.taktScratch.visits = old.visits;
        } catch (OutOfMemoryError full) {
            thread.taktScratch = old;
        }
    }

    /** For TaktInner, by site. */
    @ForceInline
    long[] visits() {
        return visits != null ? visits : (visits = new long[TaktInner.SITES]);
    }

    /**
     * The number of a stripe. An identity hash would not do: taking one changes what the program
     * sees, and inflates the object's monitor.
     */
    @ForceInline
    int hashAddress(Object object) {
        probe = object;
        int address = TaktLease.unsafe.getInt(this, offset);
        probe = null;
        return address * GOLDEN_RATIO >>> HASH_SHIFT;
    }
}
