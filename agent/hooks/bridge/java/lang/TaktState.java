package java.lang;

import java.io.FileDescriptor;

/** What the debugger is told. The C side is agent/state/ and agent/live/. */
public final class TaktState {
    private TaktState() {}

    public static void printing(FileDescriptor descriptor, byte[] bytes, int offset, int length) {
        if (Takt.started)
            printed(descriptor, bytes, offset, length);
    }

    public static native void sending(Object envelope);

    public static native void displaying(String json);

    public static native long turnEnding(Object cell, long lastHash);

    public static native void review(Object cell, long actor, long id);

    private static native void printed(FileDescriptor descriptor, byte[] bytes, int offset,
                                       int length);
}
