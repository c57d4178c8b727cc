package subjects;

import java.util.concurrent.Semaphore;

/** Starts threads with large stacks that take two of three GB, and prints how many it got. */
public final class Throng {
    public static void main(String[] args) {
        Semaphore gate = new Semaphore(0);
        int started = 0;
        try {
            for (; started < 58; started++)
                new Thread(null, gate::acquireUninterruptibly, "waiter", 32 << 20).start();
        } finally {
            gate.release(started);
        }
        System.out.println(started);
    }
}
