package java.lang;

import java.io.FileDescriptor;
import jdk.internal.vm.annotation.ForceInline;

/** What the JDK and the program call in a serial run. The C side is agent/serial/. */
public final class TaktSerial implements Runnable {
    private static final int POLLS_PER_OFFER = 1024;
    private static final int SIGNAL_STATUS = 128;

    /** Whether the running turn may have sent something that has not arrived. Set from C. */
    private static boolean unflushed;

    private final int signal;

    private TaktSerial(int signal) {
        this.signal = signal;
    }

    /** The turn is about to do something that another thread can see. */
    @ForceInline
    public static void flushOutbox() {
        if (unflushed)
            flushOutbox(true);
    }

    /** The turn has done so, or holds a lock, so it is too late to let others go first. */
    @ForceInline
    public static void flushOutboxAtOnce() {
        if (unflushed)
            flushOutbox(false);
    }

    /** One of the program's class initialisers is about to return. */
    public static void initialised() {
        if (unflushed)
            endInitialiser();
    }

    /** The turn looks at something that only another thread can change. */
    @ForceInline
    public static void poll() {
        if (Takt.started && ++Thread.currentThread().taktPolls % POLLS_PER_OFFER == 0)
            offerBaton(null);
    }

    /** A synchronized method begins. */
    @ForceInline
    public static void entered(Object monitor) {
        if (Takt.started && ++Thread.currentThread().taktEntries % POLLS_PER_OFFER == 0)
            offerBaton(monitor);
    }

    public static void notified(Object monitor, boolean all) {
        if (monitor != null && Takt.started && Thread.holdsLock(monitor))
            notifiedByHolder(monitor, all);
    }

    /** To the JVM, a thread that waits for the baton is running native code. */
    public static Thread.State stateOf(Thread.State real, Thread thread) {
        poll();
        int state = scheduledState(thread);
        long saved = TaktCounter.pause();
        Thread.State[] states = Thread.State.values();
        TaktCounter.resume(saved);
        return state < 0 ? real : states[state];
    }

    /** The JVM is about to finalize {@code subject}, or to run it as a cleaner's action. */
    public static void beforeCleaning(Object subject, boolean isFinalizer) {
        if (Takt.started && Takt.groupOf(subject.getClass()) == Takt.APPLICATION_GROUP)
            cleaning(subject.getClass(), isFinalizer);
    }

    public static void exiting(int status) {
        if (beginExit(status))
            Shutdown.halt(status);
    }

    /** Does what the JVM does on a signal. The real one might be ignored in this process. */
    private static void raise(int signal) {
        new Thread(new TaktSerial(signal), "SIGNAL handler").start();
    }

    @Override
    public void run() {
        Shutdown.exit(SIGNAL_STATUS + signal);
    }

    private static Thread newHelper(String name) {
        Thread thread = new Thread(name);
        thread.setDaemon(true);
        return thread;
    }

    public static native void halting();

    public static native long nanoTime();

    public static native long currentTimeMillis();

    public static native void beforeInput(int source);

    public static native void beforeRead(FileDescriptor descriptor);

    public static native void afterInput();

    private static native void flushOutbox(boolean mayPause);

    private static native void endInitialiser();

    private static native void offerBaton(Object monitor);

    private static native void cleaning(Class<?> type, boolean isFinalizer);

    private static native void notifiedByHolder(Object monitor, boolean all);

    private static native int scheduledState(Thread thread);

    private static native boolean beginExit(int status);
}
