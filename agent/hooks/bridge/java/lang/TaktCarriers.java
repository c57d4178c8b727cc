package java.lang;

import java.util.concurrent.ThreadFactory;

/** The Java half of agent/control/serial/carriers.c. */
public final class TaktCarriers implements ThreadFactory {
    private int made;

    private TaktCarriers() {}

    private static TaktWorker newPool() {
        return new TaktWorker(new TaktCarriers());
    }

    /** A virtual thread's toString shows its carrier's name. */
    @Override
    public Thread newThread(Runnable worker) {
        return new Thread(worker, "ForkJoinPool-1-worker-" + ++made);
    }
}
