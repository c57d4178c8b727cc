package java.lang;

import jdk.internal.vm.annotation.ForceInline;

/** What failed. The C side, which numbers the kinds, is agent/observe/failures/failures.c. */
public final class TaktFailures {
    /** Kinds below this one are about an exception. */
    private static final int FIRST_EVENT = 4;

    private TaktFailures() {}

    /**
     * An affinity pool that shuts down interrupts its idle workers. One that is still leaving the
     * last actor's mailbox ends by an exception, which is no failure.
     */
    public static void stopping(Thread worker) {
        worker.taktIsStopping = true;
    }

    public static void failed(Object subject, int kind) {
        if (!Takt.started || kind < FIRST_EVENT && !(subject instanceof Throwable))
            return;
        if (Thread.currentThread().taktIsStopping && subject instanceof InterruptedException)
            return;
        long saved = Takt.hide();
        try {
            note(subject, kind);
        } finally {
            Takt.unhide(saved);
        }
    }

    @ForceInline
    public static void failedIf(Object event, boolean isOfKind, int kind) {
        if (isOfKind)
            failed(event, kind);
    }

    private static native void note(Object subject, int kind);
}
