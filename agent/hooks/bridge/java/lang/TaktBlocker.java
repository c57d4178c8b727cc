package java.lang;

import java.util.concurrent.ForkJoinPool;

/** Asks a blocker equally often in a recording and its replay, whatever the pool has to do. */
public final class TaktBlocker implements ForkJoinPool.ManagedBlocker {
    private final ForkJoinPool.ManagedBlocker blocker;

    private TaktBlocker(ForkJoinPool.ManagedBlocker blocker) {
        this.blocker = blocker;
    }

    /** Returns whether the blocking is over. The JDK's own blockers are never asked. */
    public static boolean blocks(ForkJoinPool.ManagedBlocker blocker) throws InterruptedException {
        if (blocker == null || Takt.groupOf(blocker.getClass()) == Takt.BOOT_GROUP)
            return false;
        if (!blocker.isReleasable())
            ForkJoinPool.managedBlock(new TaktBlocker(blocker));
        return true;
    }

    @Override
    public boolean block() throws InterruptedException {
        while (!blocker.block() && !blocker.isReleasable())
            continue;
        return true;
    }

    @Override
    public boolean isReleasable() {
        return false;
    }
}
