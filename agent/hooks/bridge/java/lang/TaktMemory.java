package java.lang;

import java.lang.ref.SoftReference;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/**
 * Puts off the clearing of weak references, and notices what the collector and the stack's size
 * still decide. The C side is agent/hooks/jdk/memory.c.
 *
 * <p>A weak reference's target is pinned in a list that is itself only softly held. That alone
 * would not save the heap, since a WeakHashMap drops its values only some time after their keys
 * are cleared. So pinning ends for good when a collection leaves the heap crowded, and also after
 * some dozens of collections or {@link #MOST_PINS} references: a program that runs for long behaves
 * as it always did. System.gc drops the pins.
 */
public final class TaktMemory {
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
    private static boolean ended;
    private static boolean clearingNoted;

    /** For reading the C side's count of collections with no native call. */
    private static volatile Unsafe unsafe;
    private static long collectionsAddress;
    private static int collectionsSeen;

    private TaktMemory() {}

    private static void begin(long collections) {
        collectionsAddress = collections;
        unsafe = Unsafe.getUnsafe();
        clearingNoted = false;
    }

    /** The entries of thread-local maps are out of the program's sight, and never counted. */
    private static boolean isUnseen(Object reference) {
        return reference instanceof ThreadLocal.ThreadLocalMap.Entry;
    }

    public static void pin(Object reference, Object target) {
        if (ended || target == null || !Takt.started || isUnseen(reference))
            return;
        long saved = TaktCounter.pause();
        try {
            watchHeap();
            if (++pinCount >= MOST_PINS)
                endPinning();
            if (!ended && mayPin())
                add(target);
        } finally {
            TaktCounter.resume(saved);
        }
    }

    private static void add(Object target) {
        SoftReference<Pin> held = pins;
        Pin head = held == null ? null : held.get();
        if (head == null)
            pins = new SoftReference<>(new Pin(target, null));
        else
            head.next = new Pin(target, head.next);
    }

    static void release() {
        pins = null;
        pinCount = 0;
    }

    private static void endPinning() {
        ended = true;
        release();
    }

    /** Whenever references are used, since only their users can let go of what hangs on them. */
    @ForceInline
    private static void watchHeap() {
        if (pins != null && unsafe != null)
            lookAtHeap();
    }

    @DontInline
    private static void lookAtHeap() {
        int collections = unsafe.getIntVolatile(null, collectionsAddress);
        if (collections == collectionsSeen)
            return;
        collectionsSeen = collections;
        if (isCrowded()) {
            endPinning();
            collect();
        }
    }

    @ForceInline
    public static boolean isSet(Object reference, Object target) {
        return target != null && !isUnseen(reference);
    }

    @ForceInline
    public static void read(Object target, boolean wasSet) {
        if (!wasSet)
            return;
        watchHeap();
        if (target == null)
            metCleared();
    }

    @ForceInline
    public static void compared(boolean same, Object reference, Object target) {
        if (same && target == null && !isUnseen(reference))
            metCleared();
    }

    @ForceInline
    public static void dequeued(Object reference) {
        watchHeap();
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

    /** The C side is agent/hooks/jdk/reference_threads.c. */
    public static native void noteThread(Object work);

    private static native boolean mayPin();

    private static native boolean isCrowded();

    /** Forces a full collection, unless the run is a parallel recording. */
    private static native void collect();

    private static native boolean noteCleared();

    private static native void noteExhausted(boolean stack);
}
