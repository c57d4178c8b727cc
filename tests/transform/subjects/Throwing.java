package subjects;

import java.util.concurrent.FutureTask;

/** Every way for a frame to end early. Given an argument, it exits three frames down. */
public final class Throwing {
    private static class Base {
        Base(int size) {
            if (size == 1)
                throw new IllegalArgumentException();
        }
    }

    private static final class Derived extends Base {
        final int share;

        Derived(int size) {
            super(size > 5 ? 12 / (size - 6) : size);
            share = 10 / (size - 2);
        }
    }

    private static final class Broken { static final int VALUE = divide(1, 0); }

    private static int total;
    private int field;

    private Throwing() {}

    static int divide(int left, int right) {
        int scaled = left * 3;
        return scaled / right + scaled % 5;
    }

    static void inMidBlock(int which, int[] numbers, Object thing, Throwing self) {
        total += which;
        total += numbers[which] + 1;
        total += ((String)thing).length();
        self.field += new int[2 - which].length;
        total *= 3;
    }

    static int passThrough(int depth) {
        try {
            return 1 + (depth == 0 ? divide(depth, depth) : passThrough(depth - 1));
        } finally {
            total++;
        }
    }

    static void underLock(Object lock) {
        synchronized (lock) {
            total += divide(1, 0);
        }
    }

    static int search(int[] numbers, int wanted) {
        int at = 0;
        while (numbers[at] != wanted)
            at += at % 3 == 0 ? 2 : 1;
        return at;
    }

    /** The last load before the field is of `this`, but another path leads there too. */
    void copyField(Throwing other, boolean fromOther) {
        field = 1;
        field += (fromOther ? other : this).field;
    }

    static void attempt(int which) {
        switch (which) {
        case 0:
            inMidBlock(9, new int[1], "", null);
            break;
        case 1:
            inMidBlock(0, new int[1], 7, null);
            break;
        case 2:
            inMidBlock(0, new int[1], "", null);
            break;
        case 3:
            inMidBlock(3, new int[4], "", new Throwing());
            break;
        case 4:
            passThrough(3);
            break;
        case 5:
            underLock(Throwing.class);
            break;
        case 6:
            underLock(null);
            break;
        case 7:
            total += new Broken().hashCode();
            break;
        case 8:
            total += search(new int[50], 1);
            break;
        case 9:
            new Throwing().copyField(null, true);
            break;
        default:
            total += new Derived(which - 10).share;
        }
    }

    static void leave(int depth) {
        for (int i = 0; i < 5; i++)
            total += i;
        if (depth == 0)
            System.exit(0);
        leave(depth - 1);
    }

    public static void main(String[] arguments) {
        for (int which = 0; which < 18; which++) {
            try {
                attempt(which);
            } catch (RuntimeException | LinkageError failure) {
                System.out.println(failure.getClass());
                total += divide(which, 2);
            }
        }
        // Here the JDK does the catching.
        new FutureTask<>(() -> passThrough(1)).run();
        System.out.println(total);
        if (arguments.length > 0)
            leave(2);
        System.exit(0);
    }
}
