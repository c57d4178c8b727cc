package generated;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** One line of work, with its own random numbers and notes. One thread at a time has it. */
final class Party {
    final Program program;
    private final SplittableRandom random;
    private final StringBuilder notes = new StringBuilder();
    private int steps;
    private boolean mayWait;
    private volatile Thread waiting;

    Party(Program program, long seed) {
        this.program = program;
        random = new SplittableRandom(seed);
    }

    Party another() {
        return new Party(program, random.nextLong());
    }

    int pick(int bound) {
        return random.nextInt(bound);
    }

    boolean flip() {
        return random.nextBoolean();
    }

    <T> T oneOf(List<T> options) {
        return options.get(pick(options.size()));
    }

    @SafeVarargs
    @SuppressWarnings("varargs")
    final <T> T oneOf(T... options) {
        return oneOf(Arrays.asList(options));
    }

    /** With a number under 8, a time that others may or may not beat. */
    TimeUnit unit() {
        return pick(8) == 0 ? TimeUnit.MILLISECONDS : TimeUnit.MICROSECONDS;
    }

    /** In which of {@code parts} equal parts of its work it is. */
    int progress(int parts) {
        return Math.min(steps * parts / Program.STEPS, parts - 1);
    }

    void note(Object value) {
        notes.append(Census.count(value) instanceof Throwable ? value.getClass().getName() : value)
            .append(' ');
    }

    void attempt(Shared action) {
        try {
            action.use(this);
        } catch (Exception | IllegalAccessError thrown) {
            note(thrown);
        }
    }

    /** For what may never return unless it is interrupted. It is left out on a borrowed thread. */
    void await(Shared action) throws Exception {
        if (!mayWait)
            return;
        waiting = Thread.currentThread();
        try {
            action.use(this);
        } finally {
            waiting = null;
        }
    }

    void interruptIfWaiting() {
        Thread thread = waiting;
        if (thread != null)
            thread.interrupt();
    }

    /** Gives the others a chance, even on one core. */
    void dawdle() {
        int how = pick(8);
        if (how < 2)
            Thread.yield();
        else if (how < 4)
            LockSupport.parkNanos(pick(50_000));
    }

    void start(Host host, Shared shared, Runnable done) {
        mayWait = host.mayBeInterrupted;
        host.executor.execute(() -> {
            for (int end = steps + 1 + pick(Program.STEPS / 2); steps < end; steps++) {
                attempt(shared);
                dawdle();
            }
            if (steps < Program.STEPS)
                start(host, shared, done);
            else
                done.run();
        });
    }

    /** A replay does not check a line that begins with a tab, so it gets to show its own. */
    void printNotes() {
        System.out.println("\t" + notes.toString().replace('\n', ' '));
    }

    @Override
    public String toString() {
        return Integer.toHexString(notes.toString().hashCode());
    }
}
