package java.lang;

/** What the running step may have shared with others. See agent/control/serial/footprints.h. */
public final class TaktFootprints {
    private static boolean ranProgram;
    private static boolean touchedShared;
    private static boolean leftHome;
    /** C wants to hear no more of this step. */
    private static boolean isDeaf;

    private TaktFootprints() {}

    public static void run() {
        ranProgram = true;
    }

    public static void touch() {
        touchedShared = true;
    }

    public static void output() {
        touchedShared = leftHome = true;
    }

    public static void leave(int site) {
        ranProgram = leftHome = true;
    }

    public static void access(Object holder, int index, int site) {
        ranProgram = true;
        if (!isDeaf && holder != null)
            seeAccess(holder, index, site);
    }

    public static void call(Object receiver, Object argument, int site) {
        ranProgram = true;
        if (!isDeaf && receiver != null)
            seeCall(receiver, site);
    }

    public static void lock(Object monitor) {
        touchedShared = true;
        if (!isDeaf)
            seeLock(monitor);
    }

    private static native void seeAccess(Object holder, int index, int site);

    private static native void seeCall(Object receiver, int site);

    private static native void seeLock(Object monitor);
}
