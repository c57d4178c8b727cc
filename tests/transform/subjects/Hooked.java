package subjects;

import java.io.Serializable;
import java.util.function.LongSupplier;

/** Small scenes for hooks and opaque methods; the argument picks one. */
public class Hooked {
    static class Base {
        Base(int size) {
            say("base");
            check(size != 1);
        }
    }

    static final class Derived extends Base {
        Derived(int size) {
            super(size < 0 ? 1 / (size + 1) : size);
            say("derived");
            check(size != 2);
        }
    }

    static class Flags {
        static volatile long s = 1;
        volatile int v = 2;
        int plain = 3;

        void bump() {
            v += plain;
        }
    }

    static final class MoreFlags extends Flags {
        void reset() {
            bump();
            s = v + plain;
        }
    }

    static void say(Object word) {
        System.out.print(word + " ");
    }

    static void check(boolean condition) {
        if (!condition)
            throw new IllegalStateException();
    }

    static int twice(int value) {
        say("body");
        check(value != 0);
        value *= 2;
        return value;
    }

    static void callTwice(int value) {
        try {
            say(twice(value));
        } catch (IllegalStateException expected) {
            say("caught");
        } finally {
            say("finally");
        }
    }

    static void construct(int size) {
        try {
            new Derived(size);
        } catch (RuntimeException expected) {
            say("caught");
        }
    }

    static void lock(Object lock, int value) {
        try {
            synchronized (lock) {
                twice(value);
            }
        } catch (IllegalStateException expected) {
            say("caught");
        }
    }

    static synchronized void lockClass() {
        say("body");
    }

    static void clocks() {
        LongSupplier plain = System::nanoTime;
        LongSupplier serializable = (LongSupplier & Serializable) System::currentTimeMillis;
        say(System.nanoTime() == 42);
        say(plain.getAsLong() == 42);
        say(serializable.getAsLong() == 42);
    }

    static void members() {
        Hooked hooked = new Hooked();
        ((Runnable)hooked).run();
        say(((LongSupplier)hooked).getAsLong());
    }

    static void spinThenExit() {
        int mixed = 0;
        for (int i = 0; i < 1_000_000_000; i++)
            mixed += i;
        System.exit(mixed == 1 ? 1 : 0);
    }

    public static void main(String[] arguments) {
        int value = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 0;
        switch (arguments[0]) {
        case "twice":
            callTwice(value);
            break;
        case "construct":
            construct(value);
            break;
        case "lock":
            lock(arguments, value);
            lockClass();
            break;
        case "volatiles":
            new MoreFlags().reset();
            break;
        case "clocks":
            clocks();
            break;
        case "members":
            members();
            break;
        default:
            spinThenExit();
        }
    }
}
