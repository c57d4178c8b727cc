package threads;

import java.util.concurrent.CountDownLatch;

/** Two threads take two monitors in opposite orders, and always deadlock. */
public final class Deadlock {
    private static final class Knife {}

    private static final class Fork {}

    private static final CountDownLatch bothHoldOne = new CountDownLatch(2);

    public static void main(String[] args) {
        Knife knife = new Knife();
        Fork fork = new Fork();
        new Thread(() -> takeBoth(knife, fork), "knife-first").start();
        new Thread(() -> takeBoth(fork, knife), "fork-first").start();
    }

    private static void takeBoth(Object first, Object second) {
        synchronized (first) {
            bothHoldOne.countDown();
            try {
                bothHoldOne.await();
            } catch (InterruptedException interrupted) {
                throw new IllegalStateException(interrupted);
            }
            synchronized (second) {
                System.out.println("took both");
            }
        }
    }
}
