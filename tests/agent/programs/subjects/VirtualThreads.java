package subjects;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** Virtual threads that work, give up their carriers, and work again. */
public final class VirtualThreads {
    static long work() {
        long sum = 0;
        for (int i = 0; i < 1000; i++)
            sum += i;
        return sum;
    }

    static void task() {
        try {
            work();
            Thread.yield();
            work();
            Thread.sleep(1);
            work();
        } catch (InterruptedException unexpected) {
            throw new IllegalStateException(unexpected);
        }
    }

    public static void main(String[] args) throws Exception {
        // By reflection, so that this compiles with the other subjects, for Java 8.
        Method start = Thread.class.getMethod("startVirtualThread", Runnable.class);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 200; i++)
            threads.add((Thread)start.invoke(null, (Runnable)VirtualThreads::task));
        for (Thread thread : threads)
            thread.join();
        System.out.println(work());
    }
}
