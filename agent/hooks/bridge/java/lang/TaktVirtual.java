package java.lang;

import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import jdk.internal.vm.Continuation;

/** Virtual threads under a control. The C side is agent/hooks/jdk/virtual_threads.c. */
public final class TaktVirtual {
    /** The values of takt_park_course. */
    private static final int LEFT_TO_JDK = 0;
    private static final int OVER = 1;
    private static final int UNMOUNTS = 2;

    private TaktVirtual() {}

    /** The JDK is about to give a new thread to its scheduler. */
    public static void starting(Thread thread, Executor scheduler, Executor defaultScheduler) {
        long saved = TaktCounter.pause();
        int parallelism =
            scheduler == defaultScheduler ? ((ForkJoinPool)scheduler).getParallelism() : 0;
        TaktCounter.resume(saved);
        start(thread, parallelism);
    }

    /** Whether takt's carriers run it, and its own scheduler must not. */
    public static boolean isManaged(Thread thread) {
        return thread.taktManaged != 0;
    }

    /** Pinned, a managed thread waits on and for monitors as a platform thread does. */
    public static void begins() {
        if (isManaged(Thread.currentThread()))
            Continuation.pin();
    }

    /** Others are about to be told of its end, which it does not leave its carrier to finish. */
    public static void ending() {
        TaktSerial.flushOutbox();
        if (!isManaged(Thread.currentThread()))
            Continuation.pin();
    }

    /**
     * The JVM tells nothing about a thread that has terminated, so a managed one leaves that state
     * to its carrier. Nobody else runs meanwhile.
     */
    public static int lastState(int terminated, int state, Thread thread) {
        return thread == Thread.currentThread() && isManaged(thread) ? state : terminated;
    }

    /** These three return whether the wait is over. If not, the JDK's own follows. */
    public static boolean parks() {
        return waits(true, 0);
    }

    public static boolean parks(long nanos) {
        return nanos > 0 && waits(true, nanos);
    }

    public static boolean yields() {
        return waits(false, 0);
    }

    private static boolean waits(boolean isPark, long nanos) {
        int course = beginPark(isPark, nanos);
        if (course == LEFT_TO_JDK || course == OVER)
            return course == OVER;
        VirtualThread thread = (VirtualThread)Thread.currentThread();
        long saved = Takt.hide();
        try {
            if (course == UNMOUNTS)
                unmount(thread);
            else if (!isPark)
                thread.tryYield();
            else if (nanos == 0)
                thread.park();
            else
                thread.parkNanos(nanos);
        } finally {
            Takt.unhide(saved);
            endPark(isPark);
        }
        return true;
    }

    /** Does nothing if the program has pinned it too. */
    private static void unmount(VirtualThread thread) {
        Continuation.unpin();
        try {
            thread.tryYield();
        } finally {
            Continuation.pin();
        }
    }

    public static native void wakes(Thread thread, boolean isInterrupt);

    private static native void start(Thread thread, int parallelism);

    private static native int beginPark(boolean isPark, long nanos);

    private static native void endPark(boolean isPark);
}
