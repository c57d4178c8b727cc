package threads;

/** Unsafe publication: twelve workers set the same defaults, and say so before they have. */
public final class Settings extends Scene {
    private static final int WORKERS = 12;

    private volatile boolean isReady;
    private volatile int limit;

    private Settings(String[] arguments) {
        super(arguments);
    }

    private void setDefaults() {
        if (isFixed)
            limit = 10;
        isReady = true;
        limit = 10;
    }

    public static void main(String[] arguments) throws InterruptedException {
        Settings settings = new Settings(arguments);
        together(WORKERS + 1, worker -> {
            if (worker < WORKERS)
                settings.setDefaults();
            else
                check(!settings.isReady || settings.limit > 0, "the limit is not set");
        });
    }
}
