package java.lang;

/** What the bridge uses of Thread, with the fields that the agent adds. Never embedded. */
public class Thread implements Runnable {
    long taktContext;
    long taktCountdown;
    long taktHeld;
    int taktLeaf;
    TaktNode taktNode;
    TaktNode taktTree;

    public static native Thread currentThread();

    public final native String getName();

    @Override public native void run();
}
