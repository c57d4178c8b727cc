package java.lang;

import jdk.internal.vm.annotation.ForceInline;

/** Counts messages under an untested library. The C side is agent/hooks/akka/balance.c. */
public final class TaktBalance {
    private static boolean isCounting;

    private TaktBalance() {}

    /** Ends a pause of the counter, within which the hook asked for the version. */
    public static void library(long paused, String version, String className) {
        if (!isTested(className, version))
            isCounting = true;
        TaktCounter.resume(paused);
    }

    public static void created(TaktCell cell) {
        if (isCounting)
            remember(cell);
    }

    /** {@code tally} is a takt_tally. */
    @ForceInline
    public static void count(int tally) {
        if (isCounting)
            add(tally);
    }

    public static void exiting() {
        if (isCounting)
            check();
    }

    private static native boolean isTested(String className, String version);

    private static native void remember(Object cell);

    private static native void add(int tally);

    private static native void check();
}
