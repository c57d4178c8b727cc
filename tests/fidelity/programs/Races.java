package fidelity;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One thread reads a field while another writes it. The slow one begins first, so a replay runs it
 * first, and takes the two accesses the other way round.
 */
public final class Races {
    private static final AtomicBoolean HAS_BEGUN = new AtomicBoolean();
    private static int harmless;
    private static int balance;
    static long sink;

    private Races() {}

    private static void dawdle() {
        long sum = 1;
        for (int i = 0; i < 300_000_000; i++)
            sum = sum * 31 + i;
        sink = sum;
    }

    public static void main(String[] arguments) throws InterruptedException {
        CountDownLatch counted = new CountDownLatch(2);
        for (int i = 0; i < 2; i++) {
            new Thread(() -> {
                harmless++;
                counted.countDown();
            }).start();
        }
        counted.await();

        boolean readsLate = arguments[0].equals("reads-late");
        Runnable write = () -> balance = 100;
        Runnable read = () -> System.out.println(balance);
        Thread slow = new Thread(() -> {
            HAS_BEGUN.set(true);
            dawdle();
            (readsLate ? read : write).run();
        });
        slow.start();
        while (!HAS_BEGUN.get())
            Thread.yield();
        (readsLate ? write : read).run();
        slow.join();
    }
}
