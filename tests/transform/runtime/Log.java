/** What the hooks in the tests call. Each word goes to standard output, followed by a space. */
public final class Log {
    private static long ticket = 100;

    private Log() {}

    public static void say(Object word) {
        System.out.print(word + " ");
    }

    public static void say(int word) {
        say((Object)word);
    }

    public static void say(long word) {
        say((Object)word);
    }

    public static long open() {
        say("open" + ++ticket);
        return ticket;
    }

    public static void close(long opened) {
        say("close" + opened);
    }

    public static boolean isNegative(int value) {
        return value < 0;
    }

    public static long clock() {
        return 42;
    }

    public static void holds(Object lock) {
        say(Thread.holdsLock(lock) ? "held" : "free");
    }
}
