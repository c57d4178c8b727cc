package interleaved;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Threads that race inside their turns. Prints the outcome, and fails if that is the second word.
 */
public final class Interleaved implements Cloneable {
    static final class Account {
        private int balance;

        synchronized int get() {
            return balance;
        }

        synchronized void set(int value) {
            balance = value;
        }

        synchronized void raise() {
            set(get() + 1);
        }
    }

    static final class Guarded {
        private final ReentrantLock lock = new ReentrantLock();
        private int value;

        int exchange(int next) {
            lock.lock();
            try {
                return next < 0 ? value : (value = next);
            } finally {
                lock.unlock();
            }
        }
    }

    private volatile int first, second;
    private int plain;
    private static int total;

    private static synchronized int total(int next) {
        return next < 0 ? total : (total = next);
    }

    private static void together(int copies, Runnable each, Runnable... others)
        throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < copies + others.length; i++)
            threads.add(new Thread(i < copies ? each : others[i - copies]));
        for (Thread thread : threads)
            thread.start();
        for (Thread thread : threads)
            thread.join();
    }

    private static Runnable atomicsOf(AtomicInteger own) {
        return () -> own.set(own.get() + own.incrementAndGet() + own.get());
    }

    private Interleaved copy() {
        try {
            return (Interleaved)clone();
        } catch (CloneNotSupportedException e) {
            throw new IllegalStateException(e);
        }
    }

    private String interruption() throws InterruptedException {
        Thread asker = new Thread(() -> plain = first * 10 + (Thread.interrupted() ? 1 : 0));
        asker.start();
        together(1, () -> {
            first = 1;
            asker.interrupt();
        });
        asker.join();
        return "" + plain;
    }

    private void spin() throws InterruptedException {
        together(2,
                 ()
                     -> {
                     while (first == 0)
                         continue;
                 },
                 () -> {
                     java.util.concurrent.locks.LockSupport.parkNanos(20_000_000);
                     first = 1;
                 });
    }

    private Object play(String scene) throws InterruptedException {
        AtomicInteger atomic = new AtomicInteger();
        Map<String, Integer> map = new ConcurrentHashMap<>();
        Account account = new Account();
        Guarded guarded = new Guarded();
        int[] cells = new int[2];
        switch (scene) {
        case "volatile":
            together(2, () -> first++);
            return first;
        case "atomic":
            together(2, () -> atomic.set(atomic.get() + 1));
            return atomic;
        case "map":
            together(2, () -> map.put("n", map.getOrDefault("n", 0) + 1));
            return map.get("n");
        case "method":
            together(2, () -> account.set(account.get() + 1));
            return account.get();
        case "static":
            together(2, () -> total(total(-1) + 1));
            return total;
        case "lock":
            together(2, () -> guarded.exchange(guarded.exchange(-1) + 1));
            return guarded.value;
        case "reentrant":
            together(2, account::raise);
            return account.get();
        case "flags":
            together(1,
                     ()
                         -> {
                         first = 1;
                         cells[0] = second;
                     },
                     () -> {
                         second = 1;
                         cells[1] = first;
                     });
            return cells[0] + "" + cells[1];
        case "apart":
            together(1, atomicsOf(new AtomicInteger()), atomicsOf(new AtomicInteger()),
                     atomicsOf(atomic));
            return atomic;
        case "clone":
            together(1, () -> second = first = 1, () -> {
                Interleaved copy = copy();
                cells[0] = copy.first;
                cells[1] = copy.second;
            });
            return cells[0] + "" + cells[1];
        case "interrupt":
            return interruption();
        case "daemon":
            Thread daemon = new Thread(() -> System.out.print("d"));
            daemon.setDaemon(true);
            daemon.start();
            return "m";
        case "field":
            together(2, () -> plain++);
            return plain;
        case "element":
            together(2, () -> cells[0]++);
            return cells[0];
        case "crowd":
            together(40, () -> second = first = 1, () -> plain = first - second);
            return plain;
        case "getter":
            together(1, () -> {
                while (account.get() == 0)
                    continue;
            }, account::raise);
            return account.get();
        case "block":
            together(1, () -> {
                for (int seen = 0; seen == 0;) {
                    synchronized (account) {
                        seen = plain;
                    }
                }
            }, () -> {
                synchronized (account) {
                    plain = 1;
        }
    });
    return plain;
default:
    spin();
    return first;
}
}

public static void main(String[] arguments) throws InterruptedException {
    String outcome = new Interleaved().play(arguments[0]).toString();
    System.out.println(outcome);
    if (arguments.length > 1 && outcome.equals(arguments[1]))
        throw new AssertionError(outcome);
}
}
