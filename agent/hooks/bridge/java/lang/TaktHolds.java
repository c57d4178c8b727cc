package java.lang;

import java.util.Iterator;
import java.util.function.Function;
import java.util.stream.Stream;

/** Counts how often the current thread has entered a monitor. See agent/jvm/held_monitors.h. */
public final class TaktHolds implements Function<Stream<?>, Integer> {
    private final Object monitor;

    private TaktHolds(Object monitor) {
        this.monitor = monitor;
    }

    private static int count(Object monitor) {
        return LiveStackFrame.getStackWalker().walk(new TaktHolds(monitor));
    }

    @Override
    public Integer apply(Stream<?> frames) {
        int count = 0;
        for (Iterator<?> each = frames.iterator(); each.hasNext();) {
            for (Object held : ((LiveStackFrame)each.next()).getMonitors())
                count += held == monitor ? 1 : 0;
        }
        return count;
    }
}
