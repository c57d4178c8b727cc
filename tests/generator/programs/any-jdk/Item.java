package generated;

import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.TimeUnit;

/** Fits in any collection. Its hashes collide, and some touch shared state when they are asked. */
final class Item implements Delayed, Runnable, Callable<Object> {
    private final Program program;
    private final int value;

    Item(Program program, int value) {
        this.program = program;
        this.value = value;
        Census.count(this);
    }

    private int value() {
        if (value % 8 == 0)
            program.tick();
        return value;
    }

    @Override
    public void run() {
        call();
    }

    @Override
    public Item call() {
        int tick = program.tick();
        if (tick % 11 == 0)
            throw new ArithmeticException();
        return new Item(program, tick % 24);
    }

    @Override
    public long getDelay(TimeUnit unit) {
        return unit.convert(value() - 20, TimeUnit.MICROSECONDS);
    }

    @Override
    public int compareTo(Delayed other) {
        return value() - ((Item)other).value;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Item && compareTo((Item)other) == 0;
    }

    @Override
    public int hashCode() {
        return value() % 2;
    }

    @Override
    public String toString() {
        return "#" + value();
    }
}
