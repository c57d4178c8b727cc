package jdk.internal.vm;

/** What the bridge uses of the class that JDK 21 brought. Never embedded. */
public final class Continuation {
    public static native void pin();

    public static native void unpin();
}
