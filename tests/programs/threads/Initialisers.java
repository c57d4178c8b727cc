package threads;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * Threads race to use classes whose initialisers block, so the losers wait inside the JVM. With the
 * argument "deadlock", an initialiser waits for a thread that needs its class.
 */
public final class Initialisers {
    private static final class Settings {
        static int limit = slowly(7);

        static int twice() {
            return 2 * limit;
        }
    }

    private static final class Broken { static final int VALUE = slowly(1) / slowly(0); }

    private static final class Selfish {
        static final CountDownLatch READY = new CountDownLatch(1);

        static {
            Thread helper = new Thread(() -> READY.countDown(), "helper");
            helper.start();
            awaitEnd(helper);
        }
    }

    public static void main(String[] args) {
        if (args.length > 0) {
            Selfish.READY.countDown();
        }
        race(()
                 -> say(Settings.limit),
             ()
                 -> say(Settings.twice()),
             () -> Settings.limit = 8, () -> say(new Settings().getClass().getSimpleName()));
        race(Initialisers::useBroken, Initialisers::useBroken, Initialisers::useBroken);
    }

    private static void race(Runnable... uses) {
        List<Thread> threads = new ArrayList<>();
        for (Runnable use : uses) {
            threads.add(new Thread(use));
        }
        threads.forEach(Thread::start);
        threads.forEach(Initialisers::awaitEnd);
    }

    private static void useBroken() {
        try {
            say(Broken.VALUE);
        } catch (LinkageError error) {
            say(error.getClass().getSimpleName());
        }
    }

    private static void say(Object text) {
        System.out.println(Thread.currentThread().getName() + ": " + text);
    }

    private static int slowly(int value) {
        try {
            Thread.sleep(50);
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
        return value;
    }

    private static void awaitEnd(Thread thread) {
        try {
            thread.join();
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
    }
}
