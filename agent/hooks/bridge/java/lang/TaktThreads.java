package java.lang;

/** The beginnings and ids of threads. The C side is agent/core/threads.c and thread_ids.c. */
public final class TaktThreads {
    private static final long TAGGED = 1L << 62;

    private TaktThreads() {}

    public static long newId(long jvmsOwn) {
        return Takt.started ? nextId() : jvmsOwn;
    }

    public static long shownId(long id) {
        return id >= TAGGED ? id & Integer.MAX_VALUE : id;
    }

    /** On the creator's thread, before {@code thread} can run. */
    public static void starting(Thread thread) {
        if (Takt.started && (!TaktSuites.HOSTING || Takt.context() != 0))
            prepare(Takt.context(), thread);
    }

    /** Returns the context of a virtual thread, and 0 for a platform thread. */
    public static long beginTask(boolean isVirtual) {
        long context = isVirtual ? Takt.context() : 0;
        if (context != 0)
            virtualBegins(context);
        return context;
    }

    public static void endTask(long context) {
        if (context != 0)
            virtualEnds(context);
    }

    private static native long nextId();

    private static native void prepare(long starter, Thread thread);

    private static native void virtualBegins(long context);

    private static native void virtualEnds(long context);
}
