package generated;

import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Locks, and what else makes threads wait for each other. */
final class Synchronizers {
    private static final String QUERIES = "(get|has|is).*|toString";

    /** Only its lock guards it. */
    private int guarded;

    static void addTo(Choices<Shared> kinds) {
        kinds.add("ReentrantLock", main -> {
            ReentrantLock lock = new ReentrantLock(main.flip());
            Condition condition = Census.count(lock.newCondition());
            Calls queries = new Calls(lock).only(QUERIES).with(Condition.class, party -> condition);
            return Shared.anyOf(
                queries, new Synchronizers().writing(lock, Shared.anyOf(queries, on(condition))));
        });
        kinds.add("ReentrantReadWriteLock", main -> {
            ReentrantReadWriteLock lock = new ReentrantReadWriteLock(main.flip());
            Synchronizers state = new Synchronizers();
            Shared inside =
                Shared.anyOf(state.reading(lock.readLock()), on(lock.writeLock().newCondition()));
            return Shared.anyOf(new Calls(lock).only(QUERIES), state.reading(lock.readLock()),
                                state.writing(lock.writeLock(), inside));
        });
        kinds.add("StampedLock", main -> new Synchronizers().stamped(new StampedLock()));
        kinds.add("OwnSynchronizer", main -> new Synchronizers().own());
        kinds.add("Semaphore", main -> new Calls(new Semaphore(2, main.flip())));
        kinds.add("CountDownLatch", Shared.series(6, main -> new Calls(new CountDownLatch(3))));
        kinds.add("CyclicBarrier", main -> new Calls(new CyclicBarrier(2, Arguments.item(main))));
        kinds.add("Exchanger", main -> new Calls(new Exchanger<>()));
        kinds.add("Phaser", Shared.series(4, Synchronizers::phaser));
        kinds.add("LockSupport", main -> parking());
    }

    private static Shared on(Condition condition) {
        return new Calls(condition).as(Condition.class);
    }

    private static Shared holding(Lock lock, Shared inside) {
        Census.count(lock);
        return party -> {
            int how = party.pick(4);
            if (how == 0)
                lock.lock();
            else if (how == 1)
                lock.lockInterruptibly();
            else if (how == 2 ? !lock.tryLock() : !lock.tryLock(party.pick(8), party.unit()))
                throw new TimeoutException();
            try {
                party.dawdle();
                inside.use(party);
            } finally {
                lock.unlock();
            }
        };
    }

    private Shared reading(Lock lock) {
        return holding(lock, party -> party.note(guarded));
    }

    private Shared writing(Lock lock, Shared inside) {
        return holding(lock, party -> {
            party.note(guarded++);
            inside.use(party);
        });
    }

    private Shared stamped(StampedLock lock) {
        Shared optimistic = party -> {
            long stamp = lock.tryOptimisticRead();
            int seen = guarded;
            party.dawdle();
            party.note(lock.validate(stamp) ? seen : -1);
            if ((stamp = lock.tryConvertToWriteLock(stamp)) != 0) {
                party.note(guarded++);
                lock.unlockWrite(stamp);
            }
        };
        return Shared.anyOf(new Calls(lock).only(QUERIES), optimistic, reading(lock.asReadLock()),
                            writing(lock.asWriteLock(), Party::dawdle));
    }

    @SuppressWarnings("serial")
    private static final class Mutex extends AbstractQueuedSynchronizer {
        @Override
        protected boolean tryAcquire(int unused) {
            return compareAndSetState(0, 1);
        }

        @Override
        protected boolean tryRelease(int unused) {
            setState(0);
            return true;
        }
    }

    @SuppressWarnings("serial")
    private static final class Gate extends AbstractQueuedLongSynchronizer {
        @Override
        protected long tryAcquireShared(long least) {
            return getState() % 8 - least;
        }

        @Override
        protected boolean tryReleaseShared(long more) {
            return compareAndSetState(getState(), getState() + more);
        }
    }

    private Shared own() {
        Mutex mutex = Census.count(new Mutex());
        Gate gate = new Gate();
        Shared locking = party -> {
            mutex.acquire(1);
            party.note(guarded++);
            party.dawdle();
            mutex.release(1);
        };
        return Shared.anyOf(locking, on(gate.new ConditionObject()),
                            new Calls(gate)
                                .as(AbstractQueuedLongSynchronizer.class)
                                .only(".*Shared.+|releaseShared|" + QUERIES));
    }

    private static Shared phaser(Party main) {
        Phaser phaser = new Phaser(main.flip() ? new Phaser() : null, 2) {
            @Override
            protected boolean onAdvance(int phase, int parties) {
                return main.program.tick() % 8 == 0;
            }
        };
        return Shared.anyOf(new Calls(phaser).as(Phaser.class), party -> {
            int phase = phaser.arrive();
            party.note(phaser.awaitAdvanceInterruptibly(phase, party.pick(8), party.unit()));
        });
    }

    private static Shared parking() {
        Census.count(LockSupport.class);
        return party -> {
            Party helper = party.another();
            Semaphore go = new Semaphore(0);
            Thread thread = new Thread(() -> {
                while (!go.tryAcquire()) {
                    LockSupport.parkNanos(go, 100_000);
                    helper.note(Thread.interrupted());
                }
            });
            thread.start();
            party.dawdle();
            if (party.flip())
                thread.interrupt();
            party.note(thread.getState() + " " + (LockSupport.getBlocker(thread) == go));
            go.release();
            LockSupport.unpark(thread);
            party.note(thread.isAlive());
            thread.join();
            party.note(helper);
        };
    }
}
