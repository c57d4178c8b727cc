package hosting;

import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.Assert;
import org.junit.Test;

/** Prints the ids of threads, as a program and as JUnit suites. */
public abstract class Numbered {
    private static final Object LOCK = new Object();
    private static final ExecutorService POOL = Executors.newSingleThreadExecutor(work -> {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        return thread;
    });

    public static class First extends Numbered {}

    public static class Second extends Numbered {}

    public static class StartsThePool {
        @Test
        public void startsIt() throws Exception {
            POOL.submit(() -> {}).get();
        }
    }

    public static class SharesALock {
        @Test
        public void aNewThreadWaitsForThePools() throws Exception {
            CountDownLatch isHeld = new CountDownLatch(1), isTried = new CountDownLatch(1);
            Thread rival = new Thread(() -> {
                synchronized (LOCK) {
                    LOCK.notifyAll();
        }
    });
    POOL.submit((Callable<Void>)() -> {
        synchronized (LOCK) {
            LOCK.wait(1); // Only an inflated monitor knows its owner by id.
            isHeld.countDown();
            isTried.await();
        }
        return null;
    });
    isHeld.await();
    rival.start();
    Thread.State state;
    while ((state = rival.getState()) == Thread.State.RUNNABLE)
        Thread.yield();
    isTried.countDown();
    Assert.assertEquals(Thread.State.BLOCKED, state);
}
}

@Test
public void printsAnId() {
    System.out.println("\nid " + new Thread().getId());
}

public static void main(String[] arguments) throws Exception {
    System.out.println(Thread.currentThread().getId() + " " + new Thread().getId());
}
}
