package java.lang;

import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Stable;

/**
 * The stamp of agent/core/stamp.h, for the paths that every message takes: JNI needs longer to
 * reach its fields than an actor to handle a message. Accessors would change the envelope's
 * serialVersionUID, so this goes by offsets.
 */
final class TaktStamp {
    private static final int NOWHERE = -1;
    private static final int HALF = 16;

    @Stable private static Unsafe unsafe;

    private TaktStamp() {}

    /** Returns what the other methods need, or 0 if the envelope takes no stamp. */
    @ForceInline
    static int place(Object envelope) {
        int place = envelope.getClass().taktStampPlace;
        if (place == 0 || unsafe == null)
            place = lookUp(envelope.getClass());
        return place == NOWHERE ? 0 : place;
    }

    @ForceInline
    static long sender(Object envelope, int place) {
        return place == 0 ? 0 : unsafe.getLong(envelope, place >>> HALF);
    }

    @ForceInline
    static long ordinal(Object envelope, int place) {
        return place == 0 ? 0 : unsafe.getLong(envelope, (char)place);
    }

    @ForceInline
    static void write(Object envelope, int place, long sender, long ordinal) {
        unsafe.putLong(envelope, place >>> HALF, sender);
        unsafe.putLong(envelope, (char)place, ordinal);
    }

    private static int lookUp(Class<?> type) {
        long saved = Takt.hide();
        try {
            if (unsafe == null)
                unsafe = Unsafe.getUnsafe();
            long sender = unsafe.objectFieldOffset(type.getDeclaredField("taktSender"));
            long ordinal = unsafe.objectFieldOffset(type.getDeclaredField("taktOrdinal"));
            return type.taktStampPlace = (int)(sender << HALF | ordinal);
        } catch (NoSuchFieldException unstamped) {
            return type.taktStampPlace = NOWHERE;
        } finally {
            Takt.unhide(saved);
        }
    }
}
