package java.lang;

import java.util.UUID;

/** Draws from the stream of whoever acts. The C side is agent/hooks/jdk/random.c. */
public final class TaktRandom {
    private TaktRandom() {}

    public static boolean isSeeded() {
        return Takt.context() != 0;
    }

    public static long instead(long natural) {
        return isSeeded() ? draw(Takt.context()) : natural;
    }

    /** Never 0, which the JDK takes for a generator that is not yet seeded. */
    public static int instead(int natural) {
        int drawn = (int)instead((long)natural);
        return drawn != 0 ? drawn : 1;
    }

    public static double fraction() {
        return (draw(Takt.context()) >>> 11) * 0x1.0p-53;
    }

    /** Version 4 and variant 2, as RFC 4122 has it. */
    public static UUID uuid() {
        long high = draw(Takt.context()) & ~0xF000L | 0x4000L;
        long low = draw(Takt.context()) >>> 2 | Long.MIN_VALUE;
        return new UUID(high, low);
    }

    public static void secureDraw() {
        if (isSeeded())
            noteSecure(Takt.context());
    }

    /** The C side is agent/hooks/jdk/hashes.c. */
    public static native long salt();

    private static native long draw(long context);

    private static native void noteSecure(long context);
}
