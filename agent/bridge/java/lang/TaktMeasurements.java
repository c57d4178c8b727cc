package java.lang;

/** What a program reads of its own JVM. The C side is agent/inputs/measurements.c. */
public final class TaktMeasurements {
    private TaktMeasurements() {}

    public static double served(double real) {
        return Double.longBitsToDouble(TaktPoints.input(Double.doubleToRawLongBits(real)));
    }

    public static native void unrepeatable();

    public static native int threadCount(int real);
}
