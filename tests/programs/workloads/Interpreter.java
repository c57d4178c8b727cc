package workloads;

import java.lang.reflect.Method;
import java.util.Random;
import java.util.function.LongSupplier;

/** Walks a tree of tiny virtual methods, with reflective calls and divisions by zero among them. */
public final class Interpreter implements LongSupplier {
    private interface Node {
        int evaluate(int[] variables);
    }

    private final Random random = new Random(5);
    private final Method builtIn;
    private final Node program;

    public Interpreter() throws NoSuchMethodException {
        builtIn = Interpreter.class.getMethod("scramble", int.class);
        program = tree(10);
    }

    public static int scramble(int value) {
        return Integer.rotateLeft(value, 5) ^ Integer.bitCount(value);
    }

    private Node tree(int depth) {
        if (depth == 0) {
            int slot = random.nextInt(3);
            return variables -> variables[slot];
        }
        Node left = tree(depth - 1);
        Node right = tree(depth - 1);
        switch (random.nextInt(4)) {
        case 0:
            return variables -> left.evaluate(variables) + right.evaluate(variables);
        case 1:
            return variables -> left.evaluate(variables) * 3 - right.evaluate(variables);
        case 2:
            return variables -> Math.max(left.evaluate(variables), right.evaluate(variables));
        default:
            return variables -> left.evaluate(variables) ^ right.evaluate(variables);
        }
    }

    @Override
    public long getAsLong() {
        long sum = 0;
        for (int i = 0; i < 600; i++) {
            int value = program.evaluate(new int[] {i, i % 7, 600 - i});
            try {
                sum += (Integer)builtIn.invoke(null, value) / (i % 10);
            } catch (ArithmeticException byZero) {
                sum++;
            } catch (ReflectiveOperationException failure) {
                throw new IllegalStateException(failure);
            }
        }
        return sum;
    }
}
