package java.lang;

/** Notices real clocks and seeds in counted code. The C side is agent/hooks/jdk/unseeded.c. */
public final class TaktUnseeded {
    /** A bit for each source. */
    private static int noted;

    private TaktUnseeded() {}

    public static void used(int source) {
        if ((noted & 1 << source) == 0 && TaktCounter.isRunning()) {
            noted |= 1 << source;
            note(source);
        }
    }

    private static native void note(int source);
}
