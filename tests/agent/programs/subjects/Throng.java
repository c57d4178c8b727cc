package subjects;

import java.util.concurrent.Semaphore;

/** Starts threads with large stacks until one is refused, and prints how many it got. */
public final class Throng {
    public static void main(String[] args) {
        Semaphore gate = new Semaphore(0);
        int started = 0;
        try {
            for (;; started++)
                new Thread(null, gate::acquireUninterruptibly, "waiter", 32 << 20).start();
        } catch (OutOfMemoryError refused) {
            gate.release(started);
        }
        System.out.println(started);
    }
}
