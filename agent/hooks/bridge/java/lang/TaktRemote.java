package java.lang;

/**
 * Notes each message that crosses Artery, for takt merge. The C side is
 * agent/observe/state/remote.c.
 */
public final class TaktRemote {
    private TaktRemote() {}

    public static void departing(Object ownAddress, Object path, Object message) {
        if (message == null)
            return;
        String route;
        long saved = Takt.hide();
        try {
            route = ownAddress + "\n" + path + "\n" + message.getClass().getName();
        } finally {
            Takt.unhide(saved);
        }
        departed(route);
    }

    /** System messages leave by another way, which is not noted. */
    public static void arriving(Object peer, Object localPath, Object message) {
        if (!(peer instanceof TaktPeer) || message == null)
            return;
        String route;
        long saved = Takt.hide();
        try {
            String type = message.getClass().getName();
            String path = localPath.toString();
            int start = path.indexOf('/', path.indexOf("//") + 2);
            if (start < 0 || type.contains(TaktAkka.SYSTEM_MESSAGES))
                return;
            route = ((TaktPeer)peer).taktAddress() + "\n" + ((TaktPeer)peer).taktOwnAddress() +
                    path.substring(start) + "\n" + type;
        } catch (AbstractMethodError ofAnotherVersion) {
            return;
        } finally {
            Takt.unhide(saved);
        }
        arrived(route);
    }

    /** The message that arrived last has been passed on, or never will be. */
    public static native void dispatched();

    private static native void departed(String route);

    private static native void arrived(String route);
}
