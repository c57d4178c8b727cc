package bugs;

import java.lang.reflect.Field;
import java.net.CookieHandler;
import java.net.CookieManager;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/** Two threads race, and if the second wins, the program misbehaves as its argument says. */
public final class Unruly {
    private static int runs;
    private static volatile boolean isOver;

    private Unruly() {}

    static boolean secondWins() throws InterruptedException {
        AtomicReference<String> winner = new AtomicReference<>();
        Thread first = new Thread(() -> winner.compareAndSet(null, "first"));
        Thread second = new Thread(() -> winner.compareAndSet(null, "second"));
        first.start();
        second.start();
        first.join();
        second.join();
        return winner.get().equals("second");
    }

    private static void crash() throws ReflectiveOperationException {
        Class<?> type = Class.forName("sun.misc.Unsafe");
        Field instance = type.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        type.getMethod("putAddress", long.class, long.class).invoke(instance.get(null), 0L, 0L);
    }

    private static void leak() throws Exception {
        Thread sleeper = new Thread(() -> {
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException never) {
                throw new AssertionError(never);
            }
        });
        sleeper.setDaemon(true);
        sleeper.start();
        ExecutorService pool = Executors.newSingleThreadExecutor(work -> {
            Thread thread = new Thread(work);
            thread.setDaemon(true);
            return thread;
        });
        pool.submit(() -> System.out.println("leaked")).get();
    }

    /** Prints what would differ if one run could see another's traces. */
    private static void remember() {
        System.out.println(++runs + " " + System.setProperty("seen", "yes") + " " +
                           new Thread().getName() + " " + Thread.currentThread().getId());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
    }

    private static final class Stowaway extends CookieManager implements Executor {
        private final Executor pool = Executors.newSingleThreadExecutor(work -> {
            Thread thread = new Thread(work);
            thread.setDaemon(true);
            return thread;
        });

        @Override
        public void execute(Runnable work) {
            pool.execute(work);
        }
    }

    /** Needs a thread of the first run's, which it keeps where the JDK does not forget it. */
    private static void stowAway() {
        if (CookieHandler.getDefault() == null)
            CookieHandler.setDefault(new Stowaway());
        Executor kept = (Executor)CookieHandler.getDefault();
        System.out.println(CompletableFuture.supplyAsync(() -> "served", kept).join());
    }

    /** Needs the JDK's own timer thread. Since JDK 9. */
    private static void timeOut() throws ReflectiveOperationException {
        CompletableFuture<String> late = new CompletableFuture<>();
        CompletableFuture
            .class.getMethod("completeOnTimeout", Object.class, long.class, TimeUnit.class)
            .invoke(late, "late", 1, TimeUnit.SECONDS);
        System.out.println(late.join());
    }

    /** If the second wins, a pool keeps the JVM alive, idle or with a timer that never stops. */
    private static void forgetToStop(boolean ticks) throws InterruptedException {
        ScheduledExecutorService pool = Executors.newSingleThreadScheduledExecutor();
        if (ticks)
            pool.scheduleAtFixedRate(() -> runs++, 1, 1, TimeUnit.SECONDS);
        else
            pool.execute(() -> runs++);
        if (!secondWins())
            pool.shutdown();
    }

    public static void main(String[] args) throws Exception {
        String deed = args[0];
        if (deed.equals("remember"))
            remember();
        else if (deed.equals("draw"))
            System.out.println(ThreadLocalRandom.current().nextLong());
        else if (deed.equals("stow-away"))
            stowAway();
        else if (deed.equals("time-out"))
            timeOut();
        else if (deed.equals("forget"))
            forgetToStop(Boolean.parseBoolean(args[1]));
        else if (secondWins())
            misbehave(deed);
    }

    private static void misbehave(String deed) throws Exception {
        if (deed.equals("exit"))
            System.exit(3);
        if (deed.equals("halt"))
            Runtime.getRuntime().halt(4);
        if (deed.equals("hang"))
            new CountDownLatch(1).await();
        if (deed.equals("crash"))
            crash();
        if (deed.equals("leak"))
            leak();
        while (deed.equals("spin") && !isOver)
            continue;
    }
}
