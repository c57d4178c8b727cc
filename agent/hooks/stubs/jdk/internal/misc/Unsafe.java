package jdk.internal.misc;

import java.lang.reflect.Field;

/** What the bridge uses of Unsafe. Never embedded. */
public final class Unsafe {
    public static native Unsafe getUnsafe();

    public native long objectFieldOffset(Field field);

    public native int getIntVolatile(Object object, long offset);

    public native boolean compareAndSetLong(Object object, long offset, long expected, long value);

    public native void loadFence();

    public native void storeFence();

    public native int getInt(Object object, long offset);

    public native void putInt(Object object, long offset, int value);

    public native long getLong(Object object, long offset);

    public native void putLong(Object object, long offset, long value);
}
