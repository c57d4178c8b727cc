package java.lang;

/** What the running step may have shared with others. See agent/control/serial/footprints.c. */
public final class TaktFootprints {
    private static boolean ranProgram;
    private static boolean touchedShared;

    private TaktFootprints() {}

    public static void run() {
        ranProgram = true;
    }

    public static void touch() {
        touchedShared = true;
    }
}
