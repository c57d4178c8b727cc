package java.lang;

import java.util.ArrayList;
import java.util.List;
import jdk.internal.vm.annotation.ForceInline;

/** Test suites as runs of their own. The C side is agent/suites/. */
public final class TaktSuites {
    /** The name of a run that no known test framework began. It lasts as long as the JVM. */
    private static final String WITHOUT_SUITE = "actor-system";
    private static final String CLASS_SEGMENT = "/[class:";
    private static final int FAILED_STATUS = 2;
    private static final int BETWEEN_RUNS = -1;

    static final boolean HOSTING = isHosting();

    /** The number of the run under way. A cell that has another is no actor of this run. */
    static int run = HOSTING ? BETWEEN_RUNS : 0;

    private static boolean hasMetSuite;
    /** Guarded by the class. */
    private static List<Thread> shutdownHooks;

    private TaktSuites() {}

    /** Each of these three returns what {@link #end} needs. */
    public static long begin(String suite) {
        hasMetSuite = true;
        int number = isInRun() ? 0 : openRun(suite);
        if (number != 0)
            run = number;
        return number;
    }

    public static long beginClass(Class<?> suite) {
        return suite == null ? 0 : begin(suite.getName());
    }

    /** A JUnit node is a suite if its id ends in a class. */
    public static long beginNode(Object uniqueId) {
        if (isInRun())
            return 0;
        String id = uniqueId.toString();
        int at = id.lastIndexOf("/[");
        if (at < 0 || !id.startsWith(CLASS_SEGMENT, at))
            return 0;
        return begin(id.substring(at + CLASS_SEGMENT.length(), id.length() - 1));
    }

    public static void systemStarting() {
        if (!hasMetSuite)
            begin(WITHOUT_SUITE);
    }

    public static void end(long number) {
        if (number == 0)
            return;
        try {
            boolean hasStoppedThreads = closeRun();
            run = BETWEEN_RUNS;
            // They would wait for those threads.
            for (Thread hook : takeShutdownHooks()) {
                if (hasStoppedThreads)
                    Runtime.getRuntime().removeShutdownHook(hook);
            }
        } finally {
            letNextBegin();
        }
    }

    public static void hookAdded(Thread hook) {
        if (!isInRun())
            return;
        long saved = Takt.hide();
        synchronized (TaktSuites.class) {
            if (shutdownHooks == null)
                shutdownHooks = new ArrayList<>();
            shutdownHooks.add(hook);
        }
        Takt.unhide(saved);
    }

    private static synchronized List<Thread> takeShutdownHooks() {
        List<Thread> taken = shutdownHooks == null ? new ArrayList<>() : shutdownHooks;
        shutdownHooks = null;
        return taken;
    }

    /** Until {@link #endSetUp}, the thread is aside and no other is in a set-up. */
    public static long beginSetUp() {
        long saved = Takt.hide();
        lockSetUp(true);
        return saved;
    }

    public static void endSetUp(long saved) {
        lockSetUp(false);
        Takt.unhide(saved);
    }

    public static boolean isFailure(Enum<?> status) {
        return status.ordinal() == FAILED_STATUS;
    }

    /** {@code thrown} is a Throwable, or an Optional or Option of one. */
    public static void failed(boolean hasFailed, String test, Object thrown) {
        if (hasFailed)
            noteFailure(test, thrown);
    }

    /** The address of the cell's actor, or 0 if it has stopped or is not of this run. */
    @ForceInline
    static long actorOf(TaktCell cell) {
        return HOSTING && cell.taktRun() != run ? 0 : cell.taktActor();
    }

    /** Whether a message for this cell is none of the run's business. */
    @ForceInline
    static boolean disowns(TaktCell cell) {
        if (!HOSTING || cell.taktRun() == run)
            return false;
        reachedBack();
        return true;
    }

    static native boolean isInRun();

    private static native boolean isHosting();

    private static native int openRun(String suite);

    private static native boolean closeRun();

    private static native void letNextBegin();

    private static native void lockSetUp(boolean isTaken);

    private static native void reachedBack();

    private static native void noteFailure(String test, Object thrown);
}
