package java.lang;

import jdk.internal.vm.annotation.ForceInline;

/** Switch points. See agent/hooks/jdk/switch_points.h. */
public final class TaktSwitch {
    private static final int SLOTS = 512;
    private static final int HALF = 16;
    /** The values of takt_point_kind. */
    private static final int SYNC = 1;
    private static final int LIBRARY_SYNC = 2;
    static final int FIELD = 4;
    private static final int THREADS = 8;
    /** Class.taktSharing has these bits, and the kind of point that splits a call of the class. */
    private static final int KNOWN = 16;
    private static final int SHARED = 32;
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

    /** The program's own code calls a method. The result is for {@link #called}. */
    @ForceInline
    public static int call(Object receiver, int site) {
        return isOfInterest(receiver, SYNC) ? visitCall(receiver, site, SYNC) : 0;
    }

    @ForceInline
    public static void called(int wasSplit) {
        if (wasSplit != 0)
            Thread.currentThread().taktCallee = null;
    }

    @ForceInline
    public static int libraryCall(Object receiver, int site) {
        return isOfInterest(receiver, LIBRARY_SYNC) ? visitCall(receiver, site, LIBRARY_SYNC) : 0;
    }

    @ForceInline
    private static boolean isOfInterest(Object receiver, int kind) {
        return (kinds & kind) != 0 && receiver != null && receiver.getClass().taktSharing != KNOWN;
    }

    private static int visitCall(Object receiver, int site, int kind) {
        Class<?> type = receiver.getClass();
        if (type.taktSharing == 0)
            type.taktSharing = sharingOf(type);
        boolean isPoint = (type.taktSharing & SHARED) != 0 &&
                          ((kinds & THREADS) != 0 || !(receiver instanceof Thread));
        if (isPoint)
            publish(receiver, 0, site, kind);
        if (kind != SYNC || (type.taktSharing & kinds) == 0)
            return 0;
        Thread thread = Thread.currentThread();
        thread.taktCallee = receiver;
        thread.taktIsAtPoint = isPoint;
        Takt.hasCallees = true;
        return 1;
    }

    /** The callee takes a monitor. The point before the program's call stands for the first. */
    static void innerLock(Object monitor, int site, boolean isEntered) {
        Thread thread = Thread.currentThread();
        if (thread.taktIsAtPoint)
            thread.taktIsAtPoint = false;
        else
            visit(monitor, 0, site, SYNC, isEntered ? ENTERED : WRITE);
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

    private static native int sharingOf(Class<?> type);
}
