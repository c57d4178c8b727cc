package java.lang;

import java.lang.reflect.Field;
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
    /** A place is three offsets of this width: the sender's, the ordinal's and the time's. */
    private static final int BITS = 10;
    private static final int MASK = (1 << BITS) - 1;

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
        return place == 0 ? 0 : unsafe.getLong(envelope, place >>> 2 * BITS);
    }

    @ForceInline
    static long ordinal(Object envelope, int place) {
        return place == 0 ? 0 : unsafe.getLong(envelope, place >>> BITS & MASK);
    }

    /** That of the step that sent it, or 0 if the stamp does not say. */
    @ForceInline
    static long time(Object envelope, int place) {
        return (place & MASK) == 0 ? 0 : unsafe.getLong(envelope, place & MASK);
    }

    @ForceInline
    static void writeTime(Object envelope, int place, long time) {
        if ((place & MASK) != 0)
            unsafe.putLong(envelope, place & MASK, time);
    }

    @ForceInline
    static void write(Object envelope, int place, long sender, long ordinal, long time) {
        unsafe.putLong(envelope, place >>> 2 * BITS, sender);
        unsafe.putLong(envelope, place >>> BITS & MASK, ordinal);
        writeTime(envelope, place, time);
    }

    /** Writes the stamp that C has left in the thread's lease, if it has. */
    @ForceInline
    static void writeNoted(Object stamped) {
        long lease = Takt.context();
        long sender = lease == 0 ? 0 : TaktLease.get(lease + TaktLease.STAMP_SENDER);
        int place = sender == 0 ? 0 : place(stamped);
        if (place != 0)
            write(stamped, place, sender, TaktLease.get(lease + TaktLease.STAMP_ORDINAL), 0);
        if (sender != 0)
            TaktLease.put(lease + TaktLease.STAMP_SENDER, 0);
    }

    private static int lookUp(Class<?> type) {
        long saved = Takt.hide();
        try {
            if (unsafe == null)
                unsafe = Unsafe.getUnsafe();
            int place = offsetOf(type, "taktSender") << 2 * BITS |
                        offsetOf(type, "taktOrdinal") << BITS | offsetOf(type, "taktTime");
            return type.taktStampPlace = place != 0 ? place : NOWHERE;
        } finally {
            Takt.unhide(saved);
        }
    }

    private static int offsetOf(Class<?> type, String name) {
        for (Field field : type.getDeclaredFields()) {
            if (field.getName().equals(name))
                return (int)unsafe.objectFieldOffset(field);
        }
        return 0;
    }
}
