package java.lang;

/** What takt.api.Profiler calls. The C side is agent/core/region.c. */
public final class TaktProfiler {
    private TaktProfiler() {}

    public static native void changeOpenRegions(int change);

    public static native void changeInterval(long bytecodes);
}
