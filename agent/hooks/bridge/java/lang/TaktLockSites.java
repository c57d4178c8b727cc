package java.lang;

/** Where the program takes its locks. See agent/control/serial/lock_sites.h. */
public final class TaktLockSites {
    private static final int SLOTS = 1024;

    /** Some of the sites that C knows. */
    private static int[] described;

    private TaktLockSites() {}

    public static void begin(Object lock, Object argument, int site) {
        int[] known = described;
        if (known == null)
            described = known = new int[SLOTS];
        if (known[site % SLOTS] != site) {
            describe(site);
            known[site % SLOTS] = site;
        }
        Thread.currentThread().taktLockSite = site;
    }

    public static void end() {
        Thread.currentThread().taktLockSite = 0;
    }

    public static int of(Thread owner) {
        return owner == null ? 0 : owner.taktLockSite;
    }

    private static native void describe(int site);
}
