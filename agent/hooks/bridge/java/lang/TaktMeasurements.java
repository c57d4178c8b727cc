package java.lang;

/** What a program reads of its own JVM. The C side is agent/hooks/jdk/measurements.c. */
public final class TaktMeasurements {
    private TaktMeasurements() {}

    public static double served(double real) {
        return Double.longBitsToDouble(TaktPoints.measurement(Double.doubleToRawLongBits(real)));
    }

    public static int processors(int real) {
        long saved = TaktCounter.pause();
        int told = Runtime.getRuntime().availableProcessors();
        TaktCounter.resume(saved);
        return told;
    }

    public static long startTimeOf(long real, long pid) {
        return isThisProcess(pid) ? startTime(real) : real;
    }

    public static long cpuTimeOf(long real, long pid) {
        if (isThisProcess(pid))
            return cpuTime(real);
        unrepeatable();
        return real;
    }

    public static native void unrepeatable();

    public static native int threadCount(int real);

    public static native long uptime(long real);

    public static native long startTime(long real);

    public static native long cpuTime(long real);

    private static native boolean isThisProcess(long pid);
}
