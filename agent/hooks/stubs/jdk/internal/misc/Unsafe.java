package jdk.internal.misc;

import java.lang.reflect.Field;

/** What the bridge uses of Unsafe. Never embedded. */
public final class Unsafe {
    public static native Unsafe getUnsafe();

    public native long objectFieldOffset(Field field);

    public native int getIntVolatile(Object object, long offset);

    public native long getLong(Object object, long offset);

    public native void putLong(Object object, long offset, long value);
}
