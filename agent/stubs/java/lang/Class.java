package java.lang;

/** What the bridge uses of Class, with the fields that the agent adds. Never embedded. */
public final class Class<T> {
    int taktName;
    int taktGroup;
    int taktStampPlace;

    public native String getName();

    public native java.lang.reflect.Field[] getDeclaredFields();

    public native java.lang.reflect.Method getMethod(String name, Class<?>... parameters);

    public native java.lang.reflect.Field getDeclaredField(String name) throws NoSuchFieldException;
}
