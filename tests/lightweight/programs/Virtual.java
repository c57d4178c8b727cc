package lightweight;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Scenes with virtual threads. Each prints one line, and fails if that is the second argument. */
public final class Virtual {
    private final List<Object> seen = Collections.synchronizedList(new ArrayList<>());
    private final Object left = new Object(), right = new Object();
    private int count;
    private boolean isOpen;

    private synchronized int get() {
        return count;
    }

    private synchronized void set(int value) {
        count = value;
    }

    private synchronized void addOne() {
        set(get() + 1);
    }

    private Object twice(Loom.Work work) throws Exception {
        Loom.all(work, work);
        return count;
    }

    private void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state)
            Thread.sleep(1);
    }

    private void untilInterrupted(Loom.Work wait) throws Exception {
        Thread thread = Loom.start("waiter", () -> {
            try {
                wait.run();
            } catch (InterruptedException expected) {
                seen.add(Thread.currentThread().isInterrupted());
            }
        });
        thread.interrupt();
        thread.join();
    }

    private void waitUntilOpen() throws InterruptedException {
        synchronized (left) {
            while (!isOpen)
                left.wait();
            count++;
        }
    }

    private void open() {
        synchronized (left) {
            isOpen = true;
            left.notifyAll();
        }
    }

    private void sleepInside() throws InterruptedException {
        synchronized (left) {
            int before = count;
            Thread.sleep(5);
            count = before + 1;
        }
    }

    private void waitInVain() throws InterruptedException {
        synchronized (left) {
            left.wait(5);
            count++;
        }
    }

    /** Each way to wait, with one right answer. */
    private Object waits() throws Exception {
        Thread parked = Loom.start("parked", () -> {
            while (get() == 0)
                LockSupport.park();
        });
        await(parked, Thread.State.WAITING);
        parked.join(3);
        seen.add(parked.isAlive());
        set(1);
        LockSupport.unpark(parked);
        parked.join();
        seen.add(parked.getState());

        untilInterrupted(() -> Thread.sleep(3_600_000));
        untilInterrupted(new CountDownLatch(1)::await);
        untilInterrupted(this::waitUntilOpen);

        Thread platform = new Thread(this::open);
        Loom.all(this::waitUntilOpen, this::sleepInside, this::waitInVain, this::sleepInside,
                 this::waitUntilOpen, platform::start, platform::join);
        seen.add(count);

        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(1);
        ExecutorService executor = Loom.executor();
        Future<Integer> sum = executor.submit(() -> queue.take() + queue.take() + queue.take());
        for (int i = 1; i <= 3; i++) {
            int element = i;
            executor.submit(() -> {
                queue.put(element);
                return null;
            });
        }
        executor.execute(() -> count = 0);
        seen.add(sum.get());
        executor.shutdown();
        seen.add(executor.awaitTermination(1, TimeUnit.HOURS) ? count : -1);

        int[] parts = new int[2];
        Loom.inScope(() -> parts[0] = 3, () -> parts[1] = 4);
        seen.add(parts[0] + parts[1]);
        Loom.inScope(() -> new ArrayBlockingQueue<>(1).take(), () -> parts[2]);
        return seen;
    }

    /** What differs from run to run on a plain JVM. */
    private Object order() throws Exception {
        Loom.Work work = () -> {
            for (int i = 0; i < 3; i++) {
                seen.add(Thread.currentThread().getName());
                Thread.yield();
                sleepInside();
            }
            seen.add(Thread.currentThread() + " " + new Object().hashCode() + " " + Math.random());
        };
        Loom.all(work, work, work, work);
        return seen;
    }

    private Object crowd(int size) throws Exception {
        CountDownLatch arrived = new CountDownLatch(size);
        ReentrantLock lock = new ReentrantLock();
        ExecutorService executor = Loom.executor();
        for (int i = 0; i < size; i++) {
            executor.submit(() -> {
                arrived.countDown();
                arrived.await();
                Thread.yield();
                Thread.sleep(10);
                lock.lock();
                count++;
                lock.unlock();
                return null;
            });
        }
        executor.shutdown();
        executor.awaitTermination(1, TimeUnit.HOURS);
        return count;
    }

    private static void nest(Object outer, Object inner) {
        synchronized (outer) {
            synchronized (inner) {
                Thread.currentThread();
            }
        }
    }

    /** On JDK 21 the waiters keep every carrier from the thread that would let them go on. */
    private Object pinned() throws Exception {
        int carriers = Runtime.getRuntime().availableProcessors();
        CountDownLatch inside = new CountDownLatch(carriers), gate = new CountDownLatch(1);
        for (int i = 0; i < carriers; i++) {
            Loom.start("waiter", () -> {
                synchronized (Thread.currentThread()) {
                    inside.countDown();
                    gate.await();
        }
    });
}
inside.await();
Loom.all(gate::countDown);
return "opened";
}

private Object play(String scene) throws Exception {
    AtomicInteger atomic = new AtomicInteger();
    switch (scene) {
    case "waits":
        return waits();
    case "order":
        return order();
    case "crowd":
        return crowd(Integer.getInteger("size"));
    case "pinned":
        return pinned();
    case "field":
        return twice(() -> count++);
    case "method":
        return twice(() -> set(get() + 1));
    case "reentrant":
        return twice(this::addOne);
    case "atomic":
        twice(() -> atomic.set(atomic.get() + 1));
        return atomic;
    case "deadlock":
        Loom.all(() -> nest(left, right), () -> nest(right, left));
        return "done";
    default:
        throw new IllegalArgumentException(scene);
    }
}

public static void main(String[] arguments) throws Exception {
    String outcome = new Virtual().play(arguments[0]).toString();
    System.out.println(outcome);
    if (arguments.length > 1 && outcome.equals(arguments[1]))
        System.exit(1);
}
}
