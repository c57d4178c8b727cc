package hosts;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntUnaryOperator;

/** Strains the JVM in the way that its argument names, and prints the same in every run. */
public final class Strains {
    private static final Object MONITOR = new Object();
    private static volatile Object sink;

    private Strains() {}

    public static void main(String[] arguments) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        switch (arguments[0]) {
        case "everyday":
            interruptEveryWait();
            throwInEveryPlace();
            useAPool();
            break;
        case "garbage":
            makeGarbage();
            break;
        case "heap":
            onMainAndAnother(Strains::fillHeap);
            break;
        case "stack":
            onMainAndAnother(Strains::fillStack);
            break;
        case "unloading":
            unloadClasses();
            break;
        case "threads":
            runShortThreads();
            break;
        default:
            throw new IllegalArgumentException(arguments[0]);
        }
        System.out.println("afterwards " + afterwards(300_000));
    }

    /** Its cost shows that counting has outlived the strain. */
    static long afterwards(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++)
            sum += i % 7;
        return sum;
    }

    private static void onMainAndAnother(Runnable work) throws InterruptedException {
        work.run();
        Thread other = new Thread(work);
        other.start();
        other.join();
    }

    private static void interrupt(String name, Callable<?> waiting) throws InterruptedException {
        CountDownLatch began = new CountDownLatch(1);
        Thread waiter = new Thread(() -> {
            for (int round = 0; round < 2; round++) {
                try {
                    began.countDown();
                    System.out.println(name + " returned " + waiting.call());
                } catch (Exception expected) {
                    System.out.println(name + " threw " + expected.getClass().getName());
                }
                Thread.currentThread().interrupt();
            }
        });
        waiter.start();
        began.await();
        Thread.sleep(5);
        waiter.interrupt();
        waiter.join();
    }

    private static void interruptEveryWait() throws InterruptedException {
        Thread main = Thread.currentThread();
        interrupt("sleep", () -> {
            Thread.sleep(1_000_000);
            return "late";
        });
        interrupt("wait", () -> {
            synchronized (MONITOR) {
                while (true)
                    MONITOR.wait();
    }
});
interrupt("park", () -> {
    while (!Thread.interrupted())
        LockSupport.park();
    return "interrupted";
});
interrupt("join", () -> {
    main.join();
    return "late";
});
}

private static final class Unborn { static final int VALUE = Integer.parseInt("none"); }

private static void attempt(Callable<?> failing) {
    try {
        System.out.println("unexpectedly " + failing.call());
    } catch (Exception | LinkageError expected) {
        System.out.println(expected.getClass().getName());
    }
}

private static void throwInEveryPlace() throws InterruptedException {
    attempt(() -> Unborn.VALUE);
    attempt(() -> Unborn.VALUE);
    attempt(() -> Class.forName("hosts.Absent"));
    attempt(() -> new java.io.FileInputStream("/no/such/file"));
    attempt(() -> Integer.class.getMethod("parseInt", String.class).invoke(null, "none"));
    attempt((Callable<?>)Proxy.newProxyInstance(
        Strains.class.getClassLoader(), new Class<?>[] {Callable.class},
        (proxy, method, given) -> { throw new IOException(); }));
    attempt(() -> {
        MONITOR.wait();
        return "waited without the monitor";
    });
    attempt(() -> {
        MONITOR.notify();
        return "notified without the monitor";
    });
    attempt(() -> {
        Thread.sleep(-1);
        return "slept backwards";
    });
    Thread failing = new Thread(() -> { throw new IllegalStateException("planned"); });
    failing.setUncaughtExceptionHandler((thread, thrown) -> System.out.println(thrown));
    failing.start();
    failing.join();
}

private static void useAPool() throws Exception {
    ScheduledExecutorService pool = Executors.newScheduledThreadPool(2);
    System.out.println(pool.schedule(() -> "later", 5, TimeUnit.MILLISECONDS).get());
    attempt(() -> pool.submit(() -> Integer.parseInt("none")).get());
    pool.shutdownNow();
    System.out.println(pool.awaitTermination(1, TimeUnit.HOURS));
}

private static void makeGarbage() {
    List<int[]> kept = new ArrayList<>();
    for (int i = 0; i < 40_000; i++) {
        int[] made = new int[1000];
        made[0] = i;
        sink = made;
        if (i % 100 == 0)
            kept.add(made);
    }
    System.gc();
    System.out.println(kept.stream().mapToInt(made -> made[0]).sum());
}

/** With large pieces there is room left to handle the error, and with small ones none. */
private static void fillHeap() {
    for (int size : new int[] {1 << 18, 1 << 6}) {
        try {
            for (Object[] chain = null;; chain = new Object[] {chain, new long[size]})
                sink = chain;
        } catch (OutOfMemoryError expected) {
            sink = null;
            System.out.println("out of memory");
        }
    }
}

private static int recurse(IntUnaryOperator step, int depth) {
    return recurse(step, step.applyAsInt(depth)) + 1;
}

private static int recurseLocked(int depth) {
    synchronized (MONITOR) {
        try {
            return recurseLocked(depth + 1);
        } finally {
            sink = MONITOR;
        }
    }
}

/** Each handler runs with a little more room than the last, so the error strikes everywhere. */
private static void recurseAndRetry(Runnable work) {
    try {
        recurseAndRetry(work);
    } catch (StackOverflowError expected) {
        work.run();
    }
}

private static void fillStack() {
    Runnable[] overflows = {() -> recurse(depth -> depth + 1, 0), () -> recurseLocked(0)};
    for (Runnable overflow : overflows) {
        try {
            overflow.run();
        } catch (StackOverflowError expected) {
            System.out.println("stack overflow; locked: " + Thread.holdsLock(MONITOR));
        }
    }
    Runnable work = () -> {
        synchronized (MONITOR) {
            sink = new WeakReference<>(afterwards(10));
        }
        try {
            sink = Strains.class.getClassLoader().loadClass("java.lang.String");
        } catch (ClassNotFoundException impossible) {
            throw new AssertionError(impossible);
        }
    };
    work.run();
    recurseAndRetry(work);
    System.out.println("retried; locked: " + Thread.holdsLock(MONITOR));
}

public static final class Plugin implements Callable<Long> {
    @Override
    public Long call() {
        long sum = 0;
        for (int i = 0; i < 2000; i++)
            sum += i;
        return sum;
    }
}

private static final class Once extends ClassLoader {
    Class<?> define(byte[] bytes) {
        return defineClass(null, bytes, 0, bytes.length);
    }
}

/** Far more classes than fit in the metaspace that the test allows. */
private static void unloadClasses() throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (InputStream file = Strains.class.getResourceAsStream("Strains$Plugin.class")) {
        for (int next = file.read(); next >= 0; next = file.read())
            bytes.write(next);
    }
    long sum = 0;
    WeakReference<Class<?>> first = null;
    for (int i = 0; i < 15_000; i++) {
        Class<?> type = new Once().define(bytes.toByteArray());
        sum += (Long)((Callable<?>)type.getConstructor().newInstance()).call();
        first = first == null ? new WeakReference<>(type) : first;
    }
    System.gc();
    System.out.println(sum + "; unloaded: " + (first.get() == null));
}

private static void runShortThreads() throws InterruptedException {
    AtomicLong sum = new AtomicLong();
    for (int batch = 0; batch < 500; batch++) {
        Thread[] threads = new Thread[20];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> sum.addAndGet(afterwards(100)));
            threads[i].start();
        }
        for (Thread thread : threads)
            thread.join();
    }
    System.out.println(sum);
}
}
