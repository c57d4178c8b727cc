package threads;

import java.util.concurrent.CountDownLatch;

/** A thread spins on a volatile flag, with no call at which another could be let in. */
public final class Spin {
    private static final CountDownLatch spinning = new CountDownLatch(1);
    private static volatile boolean released;
    private static long spins;

    public static void main(String[] args) throws InterruptedException {
        Thread spinner = new Thread(Spin::spin, "spinner");
        spinner.start();
        spinning.await();
        Thread.sleep(100);
        released = true;
        spinner.join();
        System.out.println("released");
    }

    private static void spin() {
        spinning.countDown();
        while (!released) {
            spins++;
        }
    }
}
