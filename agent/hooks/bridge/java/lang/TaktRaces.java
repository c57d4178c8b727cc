package java.lang;

/** What orders the accesses to watched fields. The C side is agent/observe/races/ordering.c. */
public final class TaktRaces {
    private TaktRaces() {}

    public static void locking(Object monitor) {
        if (Takt.started)
            useMonitor(monitor);
    }

    public static void using(Object shared, boolean ordersForAnyone) {
        if (Takt.started)
            useObject(shared, ordersForAnyone);
    }

    private static native void useMonitor(Object monitor);

    private static native void useObject(Object shared, boolean ordersForAnyone);
}
