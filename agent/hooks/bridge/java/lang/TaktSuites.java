package java.lang;

import java.util.ArrayList;
import java.util.List;
import jdk.internal.vm.annotation.ForceInline;

/** Test suites as runs of their own. The C side is agent/suites/. */
public final class TaktSuites {
    /** The name of a run that no known test framework began. It lasts as long as the JVM. */
    private static final String WITHOUT_SUITE = "actor-system";
    private static final String CLASS_SEGMENT = "/[class:";
    private static final int BETWEEN_RUNS = -1;

    static final boolean HOSTING = isHosting();

    /** The number of the run under way. A cell that has another is no actor of this run. */
    static int run = HOSTING ? BETWEEN_RUNS : 0;

    private static boolean hasMetSuite;
    /** Guarded by the class. */
    private static List<Thread> shutdownHooks;

    private TaktSuites() {}

    /** Returns what {@link #end} needs, as do the next three. */
    static long begin(String framework, String suite) {
        hasMetSuite = true;
        int number = isInRun() ? 0 : openRun(suite);
        if (number == 0)
            return 0;
        run = number;
        long saved = Takt.hide();
        try {
            TaktRecipe.begin(framework, suite);
            reseed(randomSeed());
            if (isSeeded())
                zeroCounters();
        } finally {
            Takt.unhide(saved);
        }
        return number;
    }

    public static long beginScalaTest(String suite) {
        return begin(TaktFrameworks.SCALATEST, suite);
    }

    public static long beginClass(Class<?> suite) {
        return suite == null ? 0 : begin(TaktFrameworks.JUNIT4, suite.getName());
    }

    /** A JUnit node is a suite if its id ends in a class. */
    public static long beginNode(Object uniqueId) {
        if (isInRun())
            return 0;
        String id = uniqueId.toString();
        int at = id.lastIndexOf("/[");
        if (at < 0 || !id.startsWith(CLASS_SEGMENT, at))
            return 0;
        return begin(TaktFrameworks.JUNIT5,
                     id.substring(at + CLASS_SEGMENT.length(), id.length() - 1));
    }

    /** What all suites draw from must not depend on which of them came before. */
    private static void reseed(long seed) {
        if (seed == 0)
            return;
        try {
            TaktReflection.clear(java.util.Collections.class, "r");
            TaktReflection.call(TaktReflection.object("scala.util.Random"), "setSeed", seed);
        } catch (ReflectiveOperationException | LinkageError withoutScala) {
            // Then there is nothing more to draw from.
        }
    }

    private static void zeroCounters() {
        try {
            TaktLibraries.zeroCounters(Thread.currentThread().getContextClassLoader());
        } catch (IllegalAccessException | RuntimeException | LinkageError closed) {
            // Then a replay by itself says that it diverged, if the names matter.
        }
    }

    public static void systemStarting() {
        if (!hasMetSuite)
            begin(null, WITHOUT_SUITE);
        if (isInRun())
            TaktRecipe.note("actors", "");
    }

    public static void end(long number) {
        if (number != 0)
            tidy(closeRun());
    }

    /** Once a run has been cleared away. */
    static void tidy(boolean hasStoppedThreads) {
        try {
            run = BETWEEN_RUNS;
            TaktRecipe.end();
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

    /** 0 if the run leaves random numbers as they are. */
    private static native long randomSeed();

    private static native boolean isSeeded();

    private static native boolean closeRun();

    private static native void letNextBegin();

    private static native void lockSetUp(boolean isTaken);

    private static native void reachedBack();
}
