package threads;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** An atomicity violation: the last of many entries closes the ledger in a second locked step. */
public final class Ledger extends Scene {
    private static final int CLERKS = 3, ENTRIES = 10;

    private final Lock lock = new ReentrantLock();
    private int entries;
    private boolean isClosed;

    private Ledger(String[] arguments) {
        super(arguments);
    }

    private void locked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }

    private void closeIfFull() {
        isClosed = entries == CLERKS * ENTRIES;
    }

    private void enter() {
        locked(() -> {
            entries++;
            if (isFixed)
                closeIfFull();
        });
        locked(this::closeIfFull);
    }

    private void audit() {
        check(isClosed || entries < CLERKS * ENTRIES, "a full ledger is open");
    }

    public static void main(String[] arguments) throws InterruptedException {
        Ledger ledger = new Ledger(arguments);
        together(CLERKS + 1, worker -> {
            for (int i = 0; i < ENTRIES && worker < CLERKS; i++)
                ledger.enter();
            if (worker == CLERKS)
                ledger.locked(ledger::audit);
        });
    }
}
