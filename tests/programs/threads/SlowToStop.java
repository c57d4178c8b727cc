package threads;

/** Works for ever in turns of some milliseconds, so that signals must wait for theirs. */
public final class SlowToStop {
    private static long sum;

    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook ran")));
        System.out.println("working");
        while (true) {
            for (int i = 0; i < 5_000_000; i++) {
                sum = sum * 31 + i;
            }
            Thread.yield();
        }
    }
}
