package threads;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Tasks draw tickets on a fixed pool and a scheduled one, once a latch lets them go. */
public final class Pools {
    private static final CountDownLatch go = new CountDownLatch(1);
    private static final AtomicInteger tickets = new AtomicInteger();

    public static void main(String[] args) throws Exception {
        ExecutorService fixed = Executors.newFixedThreadPool(3);
        ScheduledExecutorService scheduled = Executors.newScheduledThreadPool(2);
        List<Future<String>> results = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            results.add(fixed.submit(Pools::draw));
            results.add(scheduled.schedule(Pools::draw, 10 * (i % 2), TimeUnit.MILLISECONDS));
        }
        go.countDown();
        for (Future<String> result : results) {
            System.out.println(result.get());
        }
        fixed.shutdown();
        scheduled.shutdownNow();
        System.out.println("ended: " + fixed.awaitTermination(30, TimeUnit.SECONDS));
    }

    private static String draw() throws InterruptedException {
        go.await();
        int first = tickets.incrementAndGet();
        Thread.yield();
        return Thread.currentThread().getName() + " drew " + first + " and " +
            tickets.incrementAndGet();
    }
}
