package threads;

import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;

/** ABA: a lock-free list of slots, whose head has no version, lends one slot twice. */
public final class FreeList extends Scene {
    private static final int WORKERS = 3, SLOTS = 2 * WORKERS;

    private final AtomicLong head = new AtomicLong();
    private final AtomicIntegerArray next = new AtomicIntegerArray(SLOTS);
    private final AtomicIntegerArray users = new AtomicIntegerArray(SLOTS);

    private FreeList(String[] arguments) {
        super(arguments);
        for (int slot = 0; slot < SLOTS; slot++)
            next.set(slot, slot + 1);
    }

    private boolean moveHead(long seen, int slot) {
        return head.compareAndSet(seen, (isFixed ? (seen >> 32) + 1 << 32 : 0) | slot);
    }

    private int borrow() {
        long seen;
        do
            seen = head.get();
        while (!moveHead(seen, next.get((int)seen)));
        check(users.incrementAndGet((int)seen) == 1, "a slot was lent twice");
        return (int)seen;
    }

    private void giveBack(int slot) {
        users.decrementAndGet(slot);
        long seen;
        do
            next.set(slot, (int)(seen = head.get()));
        while (!moveHead(seen, slot));
    }

    public static void main(String[] arguments) throws InterruptedException {
        FreeList list = new FreeList(arguments);
        together(WORKERS, worker -> {
            int first = list.borrow(), second = list.borrow();
            list.giveBack(first);
            list.giveBack(second);
        });
    }
}
