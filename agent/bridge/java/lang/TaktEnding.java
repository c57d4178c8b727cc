package java.lang;

/** How threads and the program end. The C side is agent/run/ending.c. */
public final class TaktEnding {
    private static final int NOTED_FRAMES = 32;

    private TaktEnding() {}

    /** The current thread is about to die of {@code failure}. */
    public static void uncaught(Throwable failure) {
        threadFailed();
        long saved = Takt.hide();
        try {
            noteUncaught(summaryOf(failure), stackOf(failure));
        } catch (RuntimeException | Error unreadable) {
            noteUncaught(failure.getClass().getName(), "");
        } finally {
            Takt.unhide(saved);
        }
    }

    private static String summaryOf(Throwable failure) {
        return failure + " in thread " + Thread.currentThread().getName();
    }

    private static String stackOf(Throwable failure) {
        StringBuilder text = new StringBuilder();
        StackTraceElement[] frames = failure.getStackTrace();
        for (int i = 0; i < frames.length && i < NOTED_FRAMES; i++) {
            StackTraceElement frame = frames[i];
            text.append(frame.getClassName() + "." + frame.getMethodName() + "(");
            text.append(frame.getFileName() == null ? "Unknown Source" : frame.getFileName());
            text.append(frame.getLineNumber() > 0 ? ":" + frame.getLineNumber() + ")\n" : ")\n");
        }
        return text.toString();
    }

    public static native void mainFound();

    public static native void signalArrived();

    public static native void halting(int status);

    private static native void threadFailed();

    private static native void noteUncaught(String summary, String stack);
}
