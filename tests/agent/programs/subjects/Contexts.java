package subjects;

/** Calls two methods in half a million different contexts. */
public final class Contexts {
    static int left(int depth) {
        return depth == 0 ? 1 : left(depth - 1) + right(depth - 1);
    }

    static int right(int depth) {
        return depth == 0 ? 2 : left(depth - 1) - right(depth - 1);
    }

    public static void main(String[] args) {
        System.out.println(left(18));
    }
}
