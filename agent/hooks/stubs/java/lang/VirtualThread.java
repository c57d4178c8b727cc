package java.lang;

/** What the bridge uses of the class that JDK 21 brought. Never embedded. */
final class VirtualThread extends Thread {
    VirtualThread() {
        super(null);
    }

    native void park();

    native void parkNanos(long nanos);

    native void sleepNanos(long nanos) throws InterruptedException;

    native void tryYield();
}
