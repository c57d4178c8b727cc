package java.lang;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Hidden;

/**
 * What counted code calls. transform/rewrite.h gives each method's contract, and
 * agent/counting/counter.h the meaning of the fields.
 */
public final class TaktCounter {
    static final long PAUSED = 1L << 62;
    static final long PAUSED_FLOOR = 1L << 61;

    private TaktCounter() {}

    @ForceInline
    @Hidden
    public static void spend(int cost) {
        if (Takt.started && (Thread.currentThread().taktCountdown -= cost) < 0)
            expire(0);
    }

    @ForceInline
    @Hidden
    public static void spend(long cost) {
        if (Takt.started && (Thread.currentThread().taktCountdown -= cost) < 0)
            expire(0);
    }

    @ForceInline
    @Hidden
    public static void leaf(int cost, int id) {
        if (!Takt.started)
            return;
        Thread thread = Thread.currentThread();
        long before = thread.taktCountdown;
        if ((thread.taktCountdown = before - cost) < 0 && before >= 0)
            thread.taktLeaf = id;
    }

    /** Takes the samples that are due. {@code frame}, unless 0, goes on top of the stack. */
    @DontInline
    @Hidden
    static void expire(int frame) {
        Thread thread = Thread.currentThread();
        int top = thread.taktLeaf != 0 ? thread.taktLeaf : frame;
        thread.taktLeaf = 0;
        long context = thread.taktContext;
        thread.taktCountdown = context == 0 ? PAUSED : sample(context, thread.taktCountdown, top);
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
