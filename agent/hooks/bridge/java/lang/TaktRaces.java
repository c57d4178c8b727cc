package java.lang;

/** Accesses that may race, and what orders them. The C side is agent/observe/races/. */
public final class TaktRaces {
    private TaktRaces() {}

    public static void accessing(Object holder, int index, int site) {
        if (Takt.started && holder != null)
            seeAccess(holder, index, site);
    }

    public static void calling(Object receiver, Object argument, int site) {
        if (Takt.started && receiver != null)
            seeCall(receiver, argument, site);
    }

    private static native void seeAccess(Object holder, int index, int site);

    private static native void seeCall(Object receiver, Object argument, int site);

    static native void beginMonitor(Object monitor);

    static native void endMonitor();

    static native int beginMethod(Object shared, int key, boolean ordersForAnyone);

    static native void useThreadLocal();

    static native void useUpdater(Object holder);

    static native void lookAt(Object object);

    static native int depth();

    static native void endStays(int outer);
}
