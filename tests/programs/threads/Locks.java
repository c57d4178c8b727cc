package threads;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Threads meet at a barrier, a semaphore, a read-write lock and a queue with a timed poll. */
public final class Locks {
    private static final int THREADS = 3;
    private static final CyclicBarrier barrier = new CyclicBarrier(THREADS);
    private static final Semaphore permit = new Semaphore(1);
    private static final ReadWriteLock lock = new ReentrantReadWriteLock();
    private static final BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(1);
    private static int written;

    public static void main(String[] args) throws Exception {
        List<FutureTask<String>> diaries = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
            Callable<String> worker = Locks::work;
            diaries.add(new FutureTask<>(worker));
            new Thread(diaries.get(i), "worker" + i).start();
        }
        for (FutureTask<String> diary : diaries) {
            System.out.println(diary.get());
        }
    }

    private static String work() throws Exception {
        List<Object> diary = new ArrayList<>();
        for (int round = 0; round < 5; round++) {
            diary.add(barrier.await());
            boolean permitted = permit.tryAcquire();
            diary.add(permitted ? write() : -read());
            if (permitted) {
                diary.add(queue.offer(round));
                permit.release();
            } else {
                diary.add(queue.poll(1, TimeUnit.MILLISECONDS));
            }
        }
        return diary.toString();
    }

    private static int write() {
        lock.writeLock().lock();
        try {
            return ++written;
        } finally {
            lock.writeLock().unlock();
        }
    }

    private static int read() {
        lock.readLock().lock();
        try {
            return written;
        } finally {
            lock.readLock().unlock();
        }
    }
}
