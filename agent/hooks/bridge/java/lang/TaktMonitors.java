package java.lang;

import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;

/**
 * Monitors in a recording. Whoever takes one must follow the step in which it was last let go of,
 * so a thread marks it when it takes it, and again in each step that it begins meanwhile.
 */
final class TaktMonitors {
    private TaktMonitors() {}

    /** These four keep the depth, for every monitor. */
    @ForceInline
    static void entered() {
        if (TaktLease.isRecording())
            Thread.currentThread().taktDepth++;
    }

    @ForceInline
    static void exited() {
        if (TaktLease.isRecording() && Thread.currentThread().taktDepth > 0)
            forgetInnermost(Thread.currentThread());
    }

    @ForceInline
    static long depth() {
        return TaktLease.isRecording() ? Thread.currentThread().taktDepth : 0;
    }

    /** A synchronized method may have ended by an exception. */
    @ForceInline
    static void unwind(long depth) {
        while (depth() > depth)
            forgetInnermost(Thread.currentThread());
    }

    @ForceInline
    private static void forgetInnermost(Thread thread) {
        int depth = --thread.taktDepth;
        TaktScratch scratch = thread.taktScratch;
        if (scratch == null || depth >= scratch.monitors.length || scratch.monitors[depth] == null)
            return;
        scratch.monitors[depth] = null;
        if (thread.taktContext != 0)
            TaktLease.add(thread.taktContext + TaktLease.MONITORS, -1);
    }

    /** The thread has just taken the monitor. */
    @ForceInline
    static void order(Thread thread, long lease, Object monitor) {
        TaktScratch scratch = TaktScratch.of(thread);
        long last = TaktLease.get(TaktStripes.placeOfMonitor(scratch, monitor));
        if (last != TaktLease.get(lease + TaktLease.MARK) || !TaktStripes.isInEra(lease))
            scratch = follow(thread, lease, monitor);
        int depth = thread.taktDepth - 1;
        if (depth >= scratch.monitors.length)
            deepen(scratch, depth);
        if (depth >= 0 && scratch.monitors[depth] == null) {
            scratch.monitors[depth] = monitor;
            TaktLease.add(lease + TaktLease.MONITORS, 1);
        }
    }

    @DontInline
    private static TaktScratch follow(Thread thread, long lease, Object monitor) {
        long last = TaktLease.get(TaktStripes.placeOfMonitor(thread.taktScratch, monitor));
        if (!TaktStripes.isInEra(lease)) {
            TaktStripes.enterEra(thread);
            return follow(thread, lease, monitor);
        }
        if (!TaktStripes.follows(TaktLease.get(lease + TaktLease.MARK), last))
            TaktStripes.cut(last);
        mark(thread.taktScratch, lease, monitor);
        return thread.taktScratch;
    }

    /**
     * Other monitors may share the place, so its time never goes back. If a collection moves this
     * one meanwhile, the next era follows this step anyway.
     */
    private static void mark(TaktScratch scratch, long lease, Object monitor) {
        long place = TaktStripes.placeOfMonitor(scratch, monitor);
        long mark = TaktLease.get(lease + TaktLease.MARK);
        for (;;) {
            long last = TaktLease.get(place);
            long next = TaktStripes.follows(mark, last) ? mark : last & ~TaktStripes.SEAT_MASK;
            if (TaktLease.unsafe.compareAndSetLong(null, place, last, next))
                return;
        }
    }

    /** C calls this when a step has begun. */
    private static void markHeld(long lease) {
        TaktScratch scratch = TaktScratch.of(Thread.currentThread());
        for (Object monitor : scratch.monitors) {
            if (monitor != null)
                mark(scratch, lease, monitor);
        }
    }

    @DontInline
    private static void deepen(TaktScratch scratch, int depth) {
        Object[] deeper = new Object[2 * depth];
        System.arraycopy(scratch.monitors, 0, deeper, 0, scratch.monitors.length);
        scratch.monitors = deeper;
    }
}
