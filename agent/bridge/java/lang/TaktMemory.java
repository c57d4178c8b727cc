package java.lang;

import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/**
 * Puts off the clearing of weak references, and notices what the collector and the stack's size
 * still decide. The C side is agent/inputs/memory.c.
 *
 * <p>A weak reference's target is pinned in a list that is itself only softly held, so the heap
 * never runs out on its account. System.gc drops the pins, for programs that test their own weak
 * references. After {@link #PATIENCE} collections, or {@link #MOST_PINS} pins, pinning ends for
 * good, so a program that runs for long behaves as it always did.
 */
public final class TaktMemory {
    private static final int PATIENCE = 64;
    private static final int MOST_PINS = 1 << 20;

    private static final class Pin {
        final Object target;
        Pin next;

        Pin(Object target, Pin next) {
            this.target = target;
            this.next = next;
        }
    }

    // Threads race for these. A pin that is lost only means that a clearing may be named.
    private static SoftReference<Pin> pins;
    private static int pinCount;
    private static int collections;
    private static boolean clearingNoted;
    /** Refers to garbage, so that each collection wakes the JDK's Reference Handler. */
    private static Canary canary;

    private static final class Canary extends WeakReference<Object> {
        Canary() {
            super(new Object());
        }
    }

    private TaktMemory() {}

    /** The entries of thread-local maps are out of the program's sight, and never counted. */
    private static boolean isUnseen(Object reference) {
        return reference instanceof ThreadLocal.ThreadLocalMap.Entry || reference instanceof Canary;
    }

    public static void pin(Object reference, Object target) {
        if (collections >= PATIENCE || target == null || !Takt.started || isUnseen(reference))
            return;
        long saved = TaktCounter.pause();
        try {
            add(target);
        } finally {
            TaktCounter.resume(saved);
        }
    }

    private static void add(Object target) {
        SoftReference<Pin> held = pins;
        Pin head = held == null ? null : held.get();
        if (head == null) {
            pins = new SoftReference<>(new Pin(target, null));
            pinCount = 0;
            canary = new Canary();
        } else if (++pinCount < MOST_PINS) {
            head.next = new Pin(target, head.next);
        } else {
            collections = PATIENCE;
            release();
        }
    }

    public static void release() {
        pins = null;
    }

    /** On the Reference Handler's thread, after it has dealt with cleared references. */
    public static void collected() {
        Canary last = canary;
        if (last == null || last.get() != null)
            return;
        canary = ++collections < PATIENCE ? new Canary() : null;
        if (collections >= PATIENCE)
            release();
    }

    @ForceInline
    public static boolean isSet(Object reference, Object target) {
        return target != null && !isUnseen(reference);
    }

    @ForceInline
    public static void read(Object target, boolean wasSet) {
        if (target == null && wasSet)
            metCleared();
    }

    @ForceInline
    public static void compared(boolean same, Object reference, Object target) {
        if (same && target == null && !isUnseen(reference))
            metCleared();
    }

    @ForceInline
    public static void dequeued(Object reference) {
        if (reference != null)
            metCleared();
    }

    @DontInline
    private static void metCleared() {
        if (!clearingNoted && TaktCounter.isRunning() && noteCleared())
            clearingNoted = true;
    }

    public static void caught(Throwable failure) {
        boolean stack = failure instanceof StackOverflowError;
        if ((stack || failure instanceof OutOfMemoryError) && Takt.context() != 0)
            noteExhausted(stack);
    }

    private static native boolean noteCleared();

    private static native void noteExhausted(boolean stack);
}
