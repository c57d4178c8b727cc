package java.lang;

/**
 * In a seeded run, carries to a calling-thread actor what a delivery sent it: a dead letter, or the
 * answer to a watch of the dead. The actor may be busy on a thread that has paused, and only a turn
 * can wait for that.
 */
public final class TaktRelay implements Runnable {
    private final TaktCell cell;
    private final Object envelope;
    private final boolean isSystem;

    private TaktRelay(TaktCell cell, Object envelope, boolean isSystem) {
        this.cell = cell;
        this.envelope = envelope;
        this.isSystem = isSystem;
    }

    public static boolean takes(TaktCell cell, Object envelope, boolean isSystem) {
        return TaktMail.isDelivering() &&
            TaktWorker.takesInOrder(TaktRelay.class, new TaktRelay(cell, envelope, isSystem));
    }

    @Override
    public void run() {
        if (isSystem)
            cell.taktDeliverSystem(envelope);
        else
            cell.taktDeliver(envelope);
    }
}
