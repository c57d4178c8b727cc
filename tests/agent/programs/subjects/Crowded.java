package subjects;

/** Runs in many contexts, and then fills three quarters of what its heap holds. */
public final class Crowded {
    private static Object[] kept;

    /** Returns how many blocks fitted, if not all that were wanted. */
    static int fill(int wanted) {
        int count = 0;
        try {
            for (; count < wanted; count++)
                kept = new Object[] {kept, new byte[1000]};
        } catch (OutOfMemoryError full) {
            kept = null;
        }
        return count;
    }

    public static void main(String[] args) {
        Contexts.left(18);
        System.out.println(fill(Integer.parseInt(args[0])));
    }
}
