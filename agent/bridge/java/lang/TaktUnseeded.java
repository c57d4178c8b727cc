package java.lang;

/** Notices real clocks and seeds in counted code. The C side is agent/inputs/unseeded.c. */
public final class TaktUnseeded {
    private static boolean clockNoted;
    private static boolean randomNoted;

    private TaktUnseeded() {}

    public static void clock() {
        if (!clockNoted && TaktCounter.isRunning()) {
            clockNoted = true;
            note(true);
        }
    }

    public static void random() {
        if (!randomNoted && TaktCounter.isRunning()) {
            randomNoted = true;
            note(false);
        }
    }

    private static native void note(boolean isClock);
}
