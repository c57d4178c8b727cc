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
    /** What a point is about to do with its holder. */
    private static final int READ = 0;
    private static final int WRITE = 1;
    private static final int ENTERED = 2;

    /** The kinds of point that this run has. C sets both. */
    private static int kinds;
    /** Null, or for this step's hot sites: the site, and below it how many visits to leave out. */
    private static int[] skips;

    private TaktSwitch() {}

    @ForceInline
    public static void read(Object holder, int slot, int site, int kind) {
        if ((kinds & kind) != 0)
            visit(holder, slot, site, kind, READ);
    }

    @ForceInline
    public static void write(Object holder, int slot, int site, int kind) {
        if ((kinds & kind) != 0)
            visit(holder, slot, site, kind, WRITE);
    }

    /** Whoever sees the write must find what the turn has sent before it. */
    @ForceInline
    public static void publish(Object holder, int slot, int site, int kind) {
        if ((kinds & kind) != 0) {
            visit(holder, slot, site, kind, WRITE);
            TaktSerial.flushOutboxAtOnce();
        }
    }

    @ForceInline
    public static void lock(Object monitor, int site, int kind) {
        write(monitor, 0, site, kind);
    }

    @ForceInline
    public static void entered(Object monitor, int site, int kind) {
        if ((kinds & kind) != 0)
            visit(monitor, 0, site, kind, ENTERED);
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
            publish(receiver, 0, site, kind);
    }

    private static void visit(Object holder, int slot, int site, int kind, int use) {
        int[] hot = skips;
        int index = site & SLOTS - 1;
        if (hot != null && hot[index] >> HALF == site && (char)hot[index] != 0) {
            hot[index]--;
            return;
        }
        int count = reached(holder, slot, site, kind, use);
        if (count == 0)
            return;
        hot = skips;
        if (hot == null)
            skips = hot = new int[SLOTS];
        hot[index] = site << HALF | count;
    }

    private static native int reached(Object holder, int slot, int site, int kind, int use);

    private static native boolean isShared(Class<?> type);
}
