package hosting;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Virtual threads that wait on and for monitors, beside main. It takes about an hour. */
public final class Unmounting {
    private static final Object LOCK = new Object();
    private static boolean isOpen;
    private static int passed;

    private static Void waitInVain() throws InterruptedException {
        synchronized (LOCK) {
            LOCK.wait(100);
            passed++;
        }
        return null;
    }

    private static Void waitUntilOpen() throws InterruptedException {
        synchronized (LOCK) {
            while (!isOpen)
                LOCK.wait();
            passed++;
        }
        return null;
    }

    private static Void sleepInside(CountDownLatch isInside) throws InterruptedException {
        synchronized (LOCK) {
            isInside.countDown();
            Thread.sleep(10);
            passed++;
        }
        return null;
    }

    public static void main(String[] arguments) throws Exception {
        ExecutorService threads =
            (ExecutorService)Executors.class.getMethod("newVirtualThreadPerTaskExecutor")
                .invoke(null);
        CountDownLatch isInside = new CountDownLatch(1);
        for (int i = 0; i < 2; i++) {
            threads.submit(() -> sleepInside(isInside));
            threads.submit(Unmounting::waitInVain);
            threads.submit(Unmounting::waitUntilOpen);
        }
        isInside.await();
        synchronized (LOCK) {
            Thread.sleep(10);
            isOpen = true;
            LOCK.notifyAll();
        }
        threads.shutdown();
        threads.awaitTermination(1, TimeUnit.MINUTES);
        Thread.sleep(3_600_000);
        System.out.println(passed + " passed");
    }
}
