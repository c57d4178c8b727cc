package java.lang;

/** How the program ends. The C side is agent/core/ending.c. */
public final class TaktEnding {
    private TaktEnding() {}

    public static native void mainFound();

    public static native void signalArrived();

    public static native void halting(int status);

    /** The current thread is about to die of an exception. */
    public static native void threadFailed();
}
