package threads;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** Producers and consumers share a small buffer by wait and notify, and sleep while holding it. */
public final class Monitors {
    private static final int CAPACITY = 2;
    private static final int ITEMS = 4;

    private interface Step {
        void run() throws InterruptedException;
    }

    private final Queue<String> buffer = new ArrayDeque<>();

    public static void main(String[] args) throws InterruptedException {
        Monitors shared = new Monitors();
        List<Thread> workers = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            workers.add(start("producer" + i, shared::put));
            workers.add(start("consumer" + i, shared::take));
        }
        for (Thread worker : workers) {
            worker.join();
        }
        Thread starved = start("starved", shared::take);
        starved.join(20);
        starved.interrupt();
        starved.join();
    }

    private static Thread start(String name, Step step) {
        Thread thread = new Thread(() -> repeat(step), name);
        thread.start();
        return thread;
    }

    private static void repeat(Step step) {
        try {
            for (int i = 0; i < ITEMS; i++) {
                step.run();
            }
        } catch (InterruptedException interrupted) {
            System.out.println(Thread.currentThread().getName() + " was interrupted");
        }
    }

    private synchronized void put() throws InterruptedException {
        while (buffer.size() == CAPACITY) {
            wait();
        }
        Thread.sleep(1);
        buffer.add(Thread.currentThread().getName());
        notifyAll();
    }

    private void take() throws InterruptedException {
        synchronized (this) {
            while (buffer.isEmpty()) {
                wait();
            }
            System.out.println(Thread.currentThread().getName() + " from " + buffer.remove());
            notifyAll();
        }
    }
}
