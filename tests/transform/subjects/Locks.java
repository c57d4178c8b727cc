package subjects;

/** The shapes that javac gives to monitors, called often enough to be compiled. */
public final class Locks {
    private static int total;

    private Locks() {}

    static int plain(Object lock, int value) {
        synchronized (lock) {
            if (value % 7 == 0)
                return Integer.signum(value);
            total += 100 / (value | 1);
        }
        return total;
    }

    static synchronized int nested(Object outer, Object inner, int value) {
        for (int i = 0; i < 3; i++) {
            synchronized (outer) {
                synchronized (inner) {
                    if (i == value)
                        continue;
                    while (value > 1000)
                        value = Math.abs(value / 8);
                    if (value == 5)
                        return i;
                }
                total++;
            }
        }
        return value;
    }

    static void guarded(Object lock, int value) {
        try {
            synchronized (lock) {
                if (value % 1000 == 0)
                    throw new IllegalStateException();
            }
        } catch (IllegalStateException expected) {
            total--;
        } finally {
            total++;
        }
    }

    public static void main(String[] arguments) {
        for (int i = 0; i < 20_000; i++) {
            plain(arguments, i);
            nested(arguments, Locks.class, i);
            guarded(arguments, i);
            ScalaLocks.plain(arguments, i);
            ScalaLocks.nested(arguments, Locks.class, i);
        }
    }
}
