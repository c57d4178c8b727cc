package needles;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.vendor.Meter;

/** Bugs that a seed seldom meets, and a race that is none. Each bug ends the JVM with status 1. */
public final class Needles {
    private static final int CROWD = 40;
    private static final Meter METER = new Meter();
    private static final AtomicInteger FIRSTS = new AtomicInteger();
    private static int[] ordered = {0};
    private static int[] shipped = {0};
    private static volatile int stage;
    private static volatile int reply;
    private static int hits;
    private static int balance = 1;

    private Needles() {}

    /** Many switch points, on objects that only the caller has. */
    private static void busy() {
        int[] own = new int[8];
        Map<Integer, Integer> index = new HashMap<>();
        List<AtomicInteger> counters = new ArrayList<>();
        for (int i = 0; i < own.length; i++) {
            own[i] += i;
            counters.add(new AtomicInteger());
            index.merge(i % 3, counters.get(i).addAndGet(own[i]), Integer::sum);
        }
    }

    private static void leader() {
        for (int step = 1; step <= 4; step++) {
            busy();
            stage = step;
            busy();
            stage = 0;
            busy();
            if (reply != step)
                return;
        }
        System.exit(1);
    }

    /** It must look just while the leader shows a stage, and answer before that looks itself. */
    private static void follower() {
        for (int step = 1; step <= 4; step++) {
            busy();
            if (stage != step)
                return;
            busy();
            reply = step;
        }
    }

    private static void count() {
        busy();
        hits++;
    }

    private static void guardedCount() {
        synchronized (Needles.class) {
            hits++;
        }
    }

    private static void spend() {
        for (int i = 0; i < 6; i++) {
            busy();
            guardedCount();
        }
        if (balance > 0)
            balance--;
        if (balance < 0)
            System.exit(1);
    }

    private static synchronized int change(int[] counter, int by) {
        return counter[0] += by;
    }

    private static void order() {
        change(ordered, 1);
        change(shipped, 1);
    }

    /** It takes the same lock as the crowd, by the same lines. */
    private static void audit() {
        if (change(ordered, 0) > CROWD / 4 && change(shipped, 0) == 0)
            System.exit(1);
    }

    private static void measure() {
        if (METER.mark() == 1 && FIRSTS.incrementAndGet() == 2)
            System.exit(1);
    }

    private static List<Runnable> partiesOf(String scene) {
        List<Runnable> parties = new ArrayList<>();
        if (scene.equals("stages"))
            Collections.addAll(parties, Needles::leader, Needles::follower);
        if (scene.equals("spend"))
            Collections.addAll(parties, Needles::spend, Needles::spend);
        if (scene.equals("harmless"))
            Collections.addAll(parties, Needles::count, Needles::count);
        if (scene.equals("guarded"))
            Collections.addAll(parties, Needles::guardedCount, Needles::guardedCount);
        if (scene.equals("library"))
            Collections.addAll(parties, Needles::measure, Needles::measure);
        if (scene.equals("audit")) {
            parties.addAll(Collections.nCopies(CROWD, Needles::order));
            parties.add(Needles::audit);
        }
        return parties;
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread[] threads =
            partiesOf(arguments[0]).stream().map(Thread::new).toArray(Thread[] ::new);
        for (Thread thread : threads)
            thread.start();
        for (Thread thread : threads)
            thread.join();
    }
}
