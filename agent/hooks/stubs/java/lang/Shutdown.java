package java.lang;

/** What the bridge uses of Shutdown. Never embedded. */
class Shutdown {
    static native void exit(int status);

    static native void halt(int status);
}
