package subjects;

import java.util.function.IntUnaryOperator;

/** One method for each shape of control flow whose bytecodes must be counted exactly. */
public final class Constructs {
    private static int sink;

    static class Base {
        final int value;

        Base(int value) {
            if (value < 0)
                throw new IllegalArgumentException();
            this.value = value;
        }
    }

    static final class Derived extends Base {
        private final int twice = value * 2;

        Derived(int value) {
            super(value % 3 == 0 ? -value : value);
        }

        Derived() {
            this(sink > 5 ? 1 : 2);
        }
    }

    static final class Table {
        static final int[] SQUARES = new int[20];

        static {
            for (int i = 0; i < SQUARES.length; i++)
                SQUARES[i] = i * i;
        }
    }

    static void loops() {
    outer:
        for (int i = 0; i < 40; i++) {
            int j = i;
            do {
                if (j % 7 == 3)
                    continue outer;
                if (i * j > 900)
                    break outer;
                sink += j;
            } while (--j > 0);
        }
    }

    static int switches(int key) {
        switch (key % 5) {
        case 0:
            sink++;
            break;
        case 1:
        case 2:
            return key;
        default:
            sink--;
        }
        switch (key * 1000) {
        case 3000:
            return 1;
        case 90000:
            return 2;
        default:
            return "k".concat(Integer.toString(key)).hashCode();
        }
    }

    static int fails(int[] array, int index) {
        int before = index * 3 + 1;
        int element = array[index];
        return before / element + before;
    }

    static void exceptions() {
        int[] array = {1, 0, 2};
        for (int i = 0; i < 50; i++) {
            try {
                sink += fails(i % 11 == 0 ? null : array, i % 5);
                sink += ((String)(i % 4 == 0 ? array : "text")).length();
            } catch (ArithmeticException | NullPointerException expected) {
                sink++;
            } catch (RuntimeException expected) {
                sink--;
            } finally {
                sink ^= i;
            }
        }
    }

    static synchronized int unwinds(int depth) {
        synchronized (Constructs.class) {
            if (depth == 0)
                throw new IllegalStateException();
            return unwinds(depth - 1) + 1;
        }
    }

    static void constructors() {
        for (int i = 0; i < 12; i++) {
            try {
                sink += new Derived(i).twice + new Derived().twice;
            } catch (IllegalArgumentException expected) {
                sink++;
            }
        }
    }

    static int recursion(int n) {
        return n < 2 ? n : recursion(n - 1) + recursion(n - 2);
    }

    static int deep(int depth) {
        return depth == 0 ? 0 : deep(depth - 1) + 1;
    }

    public static void main(String[] args) throws Exception {
        // The JVM reports no steps in an initialiser that a field or a call sets off.
        Class.forName("subjects.Constructs$Table");
        loops();
        for (int i = 0; i < 100; i++)
            sink += switches(i);
        exceptions();
        try {
            unwinds(9);
        } catch (IllegalStateException expected) {
            sink++;
        }
        constructors();
        IntUnaryOperator lambda = n -> recursion(n) + Table.SQUARES[n];
        System.out.println(lambda.applyAsInt(12) + deep(1500) + sink);
        System.exit(0);
    }
}
