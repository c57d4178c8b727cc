package takt.api;

/**
 * Steers the profiler from inside the program. The agent fills these methods in, so in a JVM that
 * is not being profiled they do nothing.
 */
public final class Profiler {
    private Profiler() {}

    /** A stretch of the run that is profiled. Closing it again does nothing. */
    public static final class Region implements AutoCloseable {
        private boolean open = true;

        private Region() {}

        @Override
        public synchronized void close() {
            if (open)
                changeOpenRegions(-1);
            open = false;
        }
    }

    /**
     * Opens a region. Once a class that calls this method has been loaded, the profile holds only
     * what runs, on any thread, while a region is open. Regions may nest and overlap.
     */
    public static Region region() {
        Region region = new Region();
        changeOpenRegions(1);
        return region;
    }

    /**
     * Sets the mean number of bytecodes between samples: for the caller at once, and for other
     * actors and threads from their next sample. An exact profile ignores it.
     *
     * @throws IllegalArgumentException unless {@code bytecodes} is positive
     */
    public static void setInterval(long bytecodes) {
        if (bytecodes <= 0)
            throw new IllegalArgumentException("the interval must be positive, not " + bytecodes);
        changeInterval(bytecodes);
    }

    private static void changeOpenRegions(int change) {}

    private static void changeInterval(long bytecodes) {}
}
