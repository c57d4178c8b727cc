package races;

import static races.Parties.together;

import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.ReentrantLock;

/** Ten data races, each of which any schedule has. */
public final class Planted {
    static class Base { static int inherited; }

    static final class Derived extends Base {}

    long moved;
    int underTwoLocks, afterUnlock, besideVolatile, inPool, escaped;
    volatile boolean left, right;

    synchronized void fail() {
        throw new IllegalStateException();
    }

    public static void main(String[] args) throws Exception {
        together(() -> Base.inherited++, () -> Derived.inherited++);

        Planted shared = new Planted();
        Parties.Work collectAndAdd = () -> {
            System.gc();
            shared.moved++;
        };
        together(collectAndAdd, collectAndAdd);

        double[] sums = new double[1000];
        together(
            ()
                -> {
                for (int i = 0; i <= 500; i++)
                    sums[i] = i;
            },
            () -> {
                for (int i = 500; i < 1000; i++)
                    sums[i] = i;
            });

        Map<String, Integer> map = new HashMap<>();
        together(() -> map.put("a", 1), () -> map.get("b"));

        List<String> list = new ArrayList<>();
        Iterator<String> items = list.iterator();
        together(() -> list.add("a"), () -> items.hasNext());

        Parties.Work underOwnLock = () -> {
            ReentrantLock own = new ReentrantLock();
            own.lock();
            shared.underTwoLocks = 1;
            own.unlock();
        };
        together(underOwnLock, underOwnLock);

        Parties.Work afterFailing = () -> {
            try {
                shared.fail();
            } catch (IllegalStateException e) {
                shared.afterUnlock = 1;
            }
        };
        together(afterFailing, afterFailing);

        together(() -> {
            shared.besideVolatile = 1;
            shared.left = true;
        }, () -> shared.besideVolatile = shared.right ? 2 : 3);

        ExecutorService pool = Executors.newFixedThreadPool(1);
        Future<?> task = pool.submit(() -> shared.inPool = 1);
        shared.inPool = 2;
        task.get();
        pool.shutdown();

        Thread unjoined = Parties.start(() -> shared.escaped = 1);
        Thread.sleep(10);
        shared.escaped = 2;
        unjoined.join();
    }
}
