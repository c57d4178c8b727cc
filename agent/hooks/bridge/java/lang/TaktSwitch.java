package java.lang;

import jdk.internal.vm.annotation.ForceInline;

/** Switch points. See agent/hooks/jdk/switch_points.h. */
public final class TaktSwitch {
    private static final int SLOTS = 512;
    private static final int HALF = 16;
    private static final int THREADS = 8;
    /** The values of Class.taktSharing, which is 0 until it is known. */
    private static final int UNSHARED = 1;
    private static final int SHARED = 2;

    /** The kinds of point that this run has. C sets both. */
    private static int kinds;
    /** Null, or for this step's hot sites: the site, and below it how many visits to leave out. */
    private static int[] skips;

    private TaktSwitch() {}

    @ForceInline
    public static void reach(int site, int kind) {
        if ((kinds & kind) != 0)
            visit(site, kind, null);
    }

    /** Whoever sees the write must find what the turn has sent before it. */
    @ForceInline
    public static void write(int site, int kind) {
        if ((kinds & kind) != 0) {
            visit(site, kind, null);
            TaktSerial.flushOutboxAtOnce();
        }
    }

    @ForceInline
    public static void entered(Object monitor, int site, int kind) {
        if ((kinds & kind) != 0)
            visit(site, kind, monitor);
    }

    @ForceInline
    public static int call(Object receiver, int site, int kind) {
        if ((kinds & kind) != 0 && receiver != null && receiver.getClass().taktSharing != UNSHARED)
            visitIfShared(receiver, site, kind);
        return 0;
    }

    private static void visitIfShared(Object receiver, int site, int kind) {
        Class<?> type = receiver.getClass();
        if (type.taktSharing == 0)
            type.taktSharing = isShared(type) ? SHARED : UNSHARED;
        if (type.taktSharing == SHARED && ((kinds & THREADS) != 0 || !(receiver instanceof Thread)))
            write(site, kind);
    }

    private static void visit(int site, int kind, Object monitor) {
        int[] hot = skips;
        int slot = site & SLOTS - 1;
        if (hot != null && hot[slot] >> HALF == site && (char)hot[slot] != 0) {
            hot[slot]--;
            return;
        }
        int count = reached(site, kind, monitor);
        if (count == 0)
            return;
        hot = skips;
        if (hot == null)
            skips = hot = new int[SLOTS];
        hot[slot] = site << HALF | count;
    }

    private static native int reached(int site, int kind, Object monitor);

    private static native boolean isShared(Class<?> type);
}
