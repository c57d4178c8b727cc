package subjects;

import java.util.function.IntUnaryOperator;

/** Loops, switches, recursion and constructors, with no exception. */
public final class Flow {
    private static class Base {
        final Object part;

        Base(Object part) {
            this.part = part;
        }
    }

    private static final class Derived extends Base {
        static int made = triangle(4);

        Derived(int size) {
            super(size > 1 ? new Base(size > 2 ? "big" : new Derived(size - 1)) : null);
            for (int i = 0; i < size; i++)
                made++;
        }

        Derived() {
            this(made % 2 == 0 ? 2 : 3);
        }
    }

    private Flow() {}

    static int triangle(int size) {
        int sum = 0;
        for (int i = 0; i < size; i++)
            sum += i % 3 == 0 ? i : 1;
        return sum;
    }

    static int nested(int size) {
        int sum = 0;
    rows:
        for (int row = 0; row < size; row++) {
            int column = 0;
            do {
                if (column > row)
                    continue rows;
                if (sum > 200)
                    break rows;
                sum += column;
            } while (++column < 7);
            sum += sign(sum - 20);
        }
        return sum;
    }

    static int sign(long value) {
        return value < 0 ? -1 : value > 0 && value != 7 ? 1 : 0;
    }

    @SuppressWarnings("fallthrough")
    static int switches(int key) {
        int result = 0;
        switch (key) {
        case 0:
            result++;
        case 1:
            result += 2;
            break;
        case 2:
            return -1;
        default:
            result = 9;
        }
        switch (key * 1000) {
        case 1000:
            return result;
        case 4000:
            result *= 2;
        }
        return result;
    }

    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static synchronized int locked(Object lock, int rounds) {
        synchronized (lock) {
            while (rounds > 2)
                rounds -= sign(rounds);
            return rounds;
        }
    }

    public static void main(String[] arguments) {
        int sum = triangle(50) + nested(30) + fibonacci(7) + locked(arguments, 6);
        IntUnaryOperator twice = value -> 2 * switches(value);
        for (int key = 0; key < 6; key++)
            sum += twice.applyAsInt(key);
        System.out.println(sum);
        System.out.println(new Derived().part == new Derived(2).part);
    }
}
