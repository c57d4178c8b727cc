package threads;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Hangs in the way that its argument names. The tests find lines by their comments. */
public final class Cycles {
    private static final class Door {}

    private static final Door door = new Door();
    private static final Lock lock = new ReentrantLock();
    private static final ReadWriteLock book = new ReentrantReadWriteLock();

    private interface Work {
        void run() throws InterruptedException;
    }

    public static void main(String[] args) throws Exception {
        Cycles.class.getDeclaredMethod(args[0]).invoke(null);
    }

    static void mixed() {
        start("bystander", 3, lock::lock);
        start("a", 0, Cycles::doorThenLock);
        start("b", 0, () -> {
            lock.lock(); // b takes the lock
            lock.lock();
            Thread.sleep(4000);
            passThrough();
        });
        start("c", 0, Cycles::classThenDoor);
    }

    private static void doorThenLock() throws InterruptedException {
        synchronized (new Object()) {
            synchronized (door) {
                Thread.yield();
            }
            synchronized (door) { // a takes the door
                synchronized (new Object()) {
                    Thread.sleep(4000);
                    lock.lock(); // a wants the lock
                }
            }
        }
    }

    private static void passThrough() {
        synchronized (Cycles.class) { // b wants the class
            Thread.yield();
        }
    }

    private static synchronized void classThenDoor() throws InterruptedException {
        Thread.sleep(4000);   // c takes the class
        synchronized (door) { // c wants the door
            Thread.yield();
        }
    }

    /** The reader in the cycle is not the lock's first. */
    static void readers() {
        start("idle", 0, () -> {
            book.readLock().lock();
            new CountDownLatch(1).await();
        });
        start("reader", 1, () -> {
            book.readLock().lock();
            Thread.sleep(9000);
            lock.lock();
        });
        start("writer", 2, book.writeLock()::lock);
        start("latecomer", 3, () -> {
            lock.lock();
            book.readLock().lock();
        });
    }

    static void upgrade() {
        book.readLock().lock();
        book.writeLock().lock();
    }

    static void join() throws InterruptedException {
        lock.lock();
        start("child", 0, lock::lock).join(); // main joins
    }

    private static final class Doorman {
        static {
            synchronized (door) {
                Thread.yield();
            }
        }

        static void greet() {}
    }

    /** The initialiser comes to want the monitor before its holder wants the class. */
    static void initialiser() {
        start("guest", 0, () -> {
            synchronized (door) {
                Thread.sleep(4000);
                Doorman.greet();
    }
});
start("host", 1, () -> Doorman.greet());
}

/** The holder waits for nobody in particular. */
static void chain() throws InterruptedException {
    lock.lock();
    start("child", 0, lock::lock);
    new CountDownLatch(1).await();
}

private static Thread start(String name, int seconds, Work work) {
    Thread thread = new Thread(() -> {
        try {
            Thread.sleep(1000 * seconds);
            work.run();
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
    }, name);
    thread.start();
    return thread;
}
}
