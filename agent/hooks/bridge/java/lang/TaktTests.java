package java.lang;

/** What test frameworks report of single tests. The C side is agent/host/suites/tests.c. */
public final class TaktTests {
    private static final int FAILED_STATUS = 2;

    /** The name of the test that each thread began last. Guarded by the class. */
    private static ThreadLocal<String> names;

    private TaktTests() {}

    /** {@code id} is what the framework selects the test by. */
    public static void began(boolean isTest, String name, Object id) {
        if (isTest && mark(true, name) && id != null)
            TaktRecipe.note("test", id);
    }

    public static void beganScalaTest(String name) {
        long saved = Takt.hide();
        names().set(name);
        Takt.unhide(saved);
        mark(true, name);
    }

    public static void ended(boolean isTest, String name) {
        if (isTest)
            mark(false, name);
    }

    /** The ScalaTest test that the caller is in, or null. */
    static String current() {
        return names().get();
    }

    private static synchronized ThreadLocal<String> names() {
        if (names == null)
            names = new ThreadLocal<>();
        return names;
    }

    public static boolean isFailure(Enum<?> status) {
        return status.ordinal() == FAILED_STATUS;
    }

    /** {@code thrown} is a Throwable, or an Optional or Option of one. */
    public static void failed(boolean hasFailed, String test, Object thrown) {
        if (hasFailed)
            TaktRerun.noteFailure(noteFailure(test, thrown));
    }

    /** Returns whether the test is one of the run's. */
    private static native boolean mark(boolean isBeginning, String name);

    /** Returns what was thrown, if that is the run's business. */
    private static native Throwable noteFailure(String test, Object thrown);
}
