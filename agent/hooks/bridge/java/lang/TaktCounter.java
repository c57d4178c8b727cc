package java.lang;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Hidden;

/**
 * What counted code calls. transform/rewrite.h gives each method's contract, and
 * agent/core/counter.h the meaning of the fields.
 */
public final class TaktCounter {
    static final long PAUSED = 1L << 62;
    static final long PAUSED_FLOOR = 1L << 61;

    private TaktCounter() {}

    /**
     * Nearly every method calls this, so it spares the interpreter a call of the general form. The
     * one store comes after the paths have met: the JIT can then keep the countdown in a register
     * from one payment to the next, where it would otherwise wait to read it back.
     */
    @ForceInline
    @Hidden
    public static void spend(int cost) {
        if (!Takt.started)
            return;
        Thread thread = Thread.currentThread();
        long left = thread.taktCountdown - cost;
        thread.taktCountdown = left < 0 ? renew(left, 0) : left;
    }

    @ForceInline
    @Hidden
    public static void spend(long cost) {
        if (Takt.started)
            spend(cost, 0);
    }

    /** Out of line, so that a handler adds little to compiled code. */
    @DontInline
    @Hidden
    public static void unwind(int cost) {
        spend(cost);
    }

    @DontInline
    @Hidden
    public static void unwind(long cost) {
        spend(cost);
    }

    /** {@code frame}, unless 0, goes on top of the stack in any sample that falls due. */
    @ForceInline
    @Hidden
    static void spend(long cost, int frame) {
        Thread thread = Thread.currentThread();
        long left = thread.taktCountdown - cost;
        thread.taktCountdown = left < 0 ? renew(left, frame) : left;
    }

    /** Takes the samples that are due, and returns the next countdown. */
    @DontInline
    @Hidden
    private static long renew(long overdrawn, int frame) {
        Thread thread = Thread.currentThread();
        thread.taktCountdown = overdrawn;
        long context = thread.taktContext;
        return context == 0 ? PAUSED : sample(context, overdrawn, frame);
    }

    @ForceInline
    @Hidden
    public static long pause() {
        if (!Takt.started)
            return 0;
        Thread thread = Thread.currentThread();
        long countdown = thread.taktCountdown;
        if (countdown <= PAUSED_FLOOR)
            thread.taktHeld = countdown;
        thread.taktCountdown = PAUSED;
        return countdown;
    }

    @ForceInline
    @Hidden
    public static void resume(long saved) {
        if (Takt.started)
            Thread.currentThread().taktCountdown = saved;
    }

    /** Whether the current thread runs the program's own code, outside any opaque method. */
    static boolean isRunning() {
        return Takt.context() != 0 && Thread.currentThread().taktCountdown <= PAUSED_FLOOR;
    }

    @Hidden
    public static Object enter(int id) {
        if (!Takt.started)
            return null;
        Thread thread = Thread.currentThread();
        return thread.taktCountdown > PAUSED_FLOOR ? null : TaktNode.enter(thread, id);
    }

    @ForceInline
    @Hidden
    public static void charge(Object node, int cost) {
        if (node != null)
            Thread.currentThread().taktNode = ((TaktNode)node).add(cost);
    }

    @ForceInline
    @Hidden
    public static void leave(Object node, int cost) {
        if (node != null)
            Thread.currentThread().taktNode = ((TaktNode)node).add(cost).parent;
    }

    private static native long sample(long context, long countdown, int top);
}
