package threads;

/** A lost wake-up: producers and consumers wait on one monitor, and each wakes only one other. */
public final class Handoff extends Scene {
    private static final int ROOM = 2, PAIRS = 3, ITEMS = 3;

    private int items;

    private Handoff(String[] arguments) {
        super(arguments);
    }

    private synchronized void change(int by) throws InterruptedException {
        while (items + by < 0 || items + by > ROOM)
            wait();
        items += by;
        if (isFixed)
            notifyAll();
        else
            notify();
    }

    public static void main(String[] arguments) throws InterruptedException {
        Handoff buffer = new Handoff(arguments);
        together(2 * PAIRS, worker -> {
            for (int i = 0; i < ITEMS; i++)
                buffer.change(worker < PAIRS ? 1 : -1);
        });
    }
}
