package subjects;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;

/** Recurses without end on each kind of thread, and prints how deep it came. */
public final class Overflows {
    private static volatile int depth;

    static {
        for (int i = 0; i < 1000; i++)
            descend(20);
        measure("initialiser");
    }

    static int descend(int left) {
        depth++;
        return left == 0 ? 0 : 1 + descend(left - 1);
    }

    static void measure(String where) {
        depth = 0;
        try {
            descend(-1);
        } catch (StackOverflowError expected) {
            System.out.println(where + " " + depth);
        }
    }

    static void run(Thread thread) throws InterruptedException {
        thread.start();
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        measure("main");
        run(new Thread(() -> measure("thread")));
        CompletableFuture.runAsync(() -> measure("worker"), new ForkJoinPool(1)).get();
        if (args.length > 0) {
            Runnable task = () -> measure("virtual");
            ((Thread)Thread.class.getMethod("startVirtualThread", Runnable.class)
                 .invoke(null, task))
                .join();
        }
        // Last, or the C library might hand its stack to a thread that asked for less.
        run(new Thread(null, () -> measure("sized"), "sized", 4 << 20));
    }
}
