package java.lang;

import java.util.concurrent.ConcurrentHashMap;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/**
 * Calls from a section into what may be the program's code, for which the thread lets go of its
 * stripe. See agent/hooks/jdk/callbacks.h.
 *
 * <p>An instance is such a call that is made with a collection's monitor held.
 */
public final class TaktCallback {
    private static final int STRIPES = TaktStripes.COUNT;
    /** Class.taktOwnMethods of a class all of whose methods may be, or reach, the program's. */
    private static final int UNKNOWN = -1;

    /** A list for each stripe, which guards it. */
    private static TaktCallback[] underWay;

    private final int stripe;
    private final TaktCallback outer;
    /** Null once the call has returned. */
    private volatile Object monitor;
    private TaktCallback next;

    private TaktCallback(int stripe, Object monitor, TaktCallback outer) {
        this.stripe = stripe;
        this.monitor = monitor;
        this.outer = outer;
    }

    /** Returns what {@link #end} needs. {@code method} is the hash of its name. */
    @ForceInline
    public static int begin(Object receiver, int method) {
        return TaktPoints.isInMethod() && receiver != null && !receiver.getClass().taktIsPlain
            ? letGoIfPrograms(receiver.getClass(), method)
            : 0;
    }

    @ForceInline
    public static void end(int token) {
        if (token != 0)
            takeBack(token);
    }

    @DontInline
    private static int letGoIfPrograms(Class<?> type, int method) {
        int[] methods = methodsOf(type);
        return methods != null && contains(methods, method) ? letGo() : 0;
    }

    @ForceInline
    private static boolean isPlain(Class<?> type) {
        return type.taktIsPlain || methodsOf(type) != null && type.taktOwnMethods.length == 0;
    }

    @ForceInline
    private static int[] methodsOf(Class<?> type) {
        return type.taktOwnMethods != null ? type.taktOwnMethods : learnMethods(type);
    }

    @DontInline
    private static int[] learnMethods(Class<?> type) {
        int[] methods = ownMethods(type);
        if (methods != null && methods.length == 0)
            type.taktIsPlain = true;
        return type.taktOwnMethods = methods;
    }

    private static boolean contains(int[] methods, int method) {
        for (int own : methods) {
            if (own == method || own == UNKNOWN)
                return true;
        }
        return false;
    }

    /**
     * Whether computeIfAbsent can do with a read. Only for a key whose methods are all the JDK's,
     * so that the program cannot tell.
     */
    @ForceInline
    public static boolean finds(ConcurrentHashMap<?, ?> map, Object key, Object function) {
        if (!TaktPoints.isLoud() || key == null || function == null ||
            map.getClass() != ConcurrentHashMap.class || !isPlain(key.getClass()))
            return false;
        Object value = map.get(key);
        TaktScratch.of(Thread.currentThread()).found = value;
        return value != null;
    }

    @ForceInline
    public static Object found() {
        TaktScratch scratch = Thread.currentThread().taktScratch;
        Object value = scratch.found;
        scratch.found = null;
        return value;
    }

    /** Ends the section. Returns what {@link #end} needs to begin it again. */
    @DontInline
    static int letGo() {
        Thread thread = Thread.currentThread();
        if (!TaktPoints.takesPoints())
            return 0;
        boolean isLocked = publishMonitor(thread);
        TaktPoints.leave();
        return token(thread.taktStripe, thread.taktWrites, isLocked);
    }

    public static void giveWay() {
        if (TaktPoints.isInMethod())
            end(letGo());
    }

    /** A park lets go of the stripe by itself. Returns what {@link #parked} needs. */
    public static int parking(Object blocker) {
        return TaktPoints.isInMethod() && TaktPoints.takesPoints() &&
                publishMonitor(Thread.currentThread())
            ? 1
            : 0;
    }

    public static void parked(int token) {
        if (token != 0)
            withdraw(Thread.currentThread());
    }

    private static boolean publishMonitor(Thread thread) {
        Object monitor = thread.taktMonitor;
        thread.taktMonitor = null;
        if (monitor == null || !Thread.holdsLock(monitor))
            return false;
        publish(thread.taktCallback =
                    new TaktCallback(thread.taktStripe, monitor, thread.taktCallback));
        return true;
    }

    private static int token(int stripe, boolean isWrite, boolean isLocked) {
        return stripe << 2 | (isWrite ? 2 : 0) | (isLocked ? 1 : 0);
    }

    @DontInline
    private static void takeBack(int token) {
        TaktPoints.enter(token >>> 2, (token & 2) != 0);
        if ((token & 1) != 0)
            withdraw(Thread.currentThread());
    }

    private static void publish(TaktCallback call) {
        if (underWay == null)
            makeLists();
        call.next = underWay[call.stripe & STRIPES - 1];
        underWay[call.stripe & STRIPES - 1] = call;
    }

    private static synchronized void makeLists() {
        if (underWay == null)
            underWay = new TaktCallback[STRIPES];
    }

    private static void withdraw(Thread thread) {
        TaktCallback call = thread.taktCallback;
        thread.taktCallback = call.outer;
        thread.taktMonitor = call.monitor;
        call.monitor = null;
        TaktCallback first = underWay[call.stripe & STRIPES - 1];
        while (first != null && first.monitor == null)
            first = first.next;
        underWay[call.stripe & STRIPES - 1] = first;
        for (TaktCallback kept = first; kept != null; kept = kept.next) {
            while (kept.next != null && kept.next.monitor == null)
                kept.next = kept.next.next;
        }
    }

    /** Waits, with no stripe held, until no callback keeps the monitor. */
    @ForceInline
    public static void locking(Object monitor) {
        if (!TaktPoints.isInMethod())
            return;
        if (underWay != null)
            awaitFree(monitor);
        Thread.currentThread().taktMonitor = monitor;
    }

    private static void awaitFree(Object monitor) {
        while (isKept(monitor) && !Thread.holdsLock(monitor) && TaktPoints.takesPoints()) {
            if (!block())
                continue;
            synchronized (monitor) {
                // Its holder has let go, but another may take it before this thread has the stripe.
            }
            unblock();
        }
    }

    private static boolean isKept(Object monitor) {
        TaktCallback call = underWay[Thread.currentThread().taktStripe & STRIPES - 1];
        while (call != null && call.monitor != monitor)
            call = call.next;
        return call != null;
    }

    /** A callback that has thrown is over only now. */
    @ForceInline
    public static void unlocked() {
        if (!Takt.started)
            return;
        Thread thread = Thread.currentThread();
        TaktCallback call = thread.taktCallback;
        if (call != null && !Thread.holdsLock(call.monitor))
            takeBack(token(call.stripe, true, true));
        // Kept, it would keep an entry of the collection alive.
        if (thread.taktMonitor != null && !Thread.holdsLock(thread.taktMonitor))
            thread.taktMonitor = null;
    }

    private static native int[] ownMethods(Class<?> type);

    /** Whether the thread must really wait, in which case {@link #unblock} follows. */
    private static native boolean block();

    private static native void unblock();
}
