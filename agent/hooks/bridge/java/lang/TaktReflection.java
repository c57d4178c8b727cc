package java.lang;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/** Calls libraries that the bridge cannot link to, through the thread's context class loader. */
final class TaktReflection implements InvocationHandler {
    private TaktReflection() {}

    static Class<?> type(String name) throws ClassNotFoundException {
        return Class.forName(name, false, Thread.currentThread().getContextClassLoader());
    }

    /** A Scala object. */
    static Object object(String name) throws ReflectiveOperationException {
        return type(name.concat("$")).getDeclaredField("MODULE$").get(null);
    }

    static void clear(Class<?> owner, String staticField) throws ReflectiveOperationException {
        Field field = owner.getDeclaredField(staticField);
        field.setAccessible(true);
        field.set(null, null);
    }

    /** {@code target} is a class for a static method. */
    static Object call(Object target, String name, Object... arguments)
        throws ReflectiveOperationException {
        Class<?> owner = target instanceof Class ? (Class<?>)target : target.getClass();
        for (Method method : owner.getMethods()) {
            if (method.getName().equals(name) && takes(method, arguments)) {
                method.setAccessible(true);
                return method.invoke(target, arguments);
            }
        }
        throw new NoSuchMethodException(owner.getName() + "." + name);
    }

    static Object make(String type, Object... arguments) throws ReflectiveOperationException {
        for (Constructor<?> constructor : type(type).getConstructors()) {
            if (takes(constructor, arguments))
                return constructor.newInstance(arguments);
        }
        throw new NoSuchMethodException("a public constructor of " + type);
    }

    private static boolean takes(Executable member, Object[] arguments) {
        Class<?>[] types = member.getParameterTypes();
        boolean fits = types.length == arguments.length;
        for (int i = 0; fits && i < types.length; i++)
            fits = types[i].isPrimitive() || types[i].isInstance(arguments[i]);
        return fits;
    }

    static Object array(String type, Object... items) throws ClassNotFoundException {
        Object array = Array.newInstance(type(type), items.length);
        System.arraycopy(items, 0, array, 0, items.length);
        return array;
    }

    /** An instance of a listener's interface that ignores what it hears. */
    static Object deaf(String type) throws ClassNotFoundException {
        Class<?> listener = type(type);
        return Proxy.newProxyInstance(listener.getClassLoader(), new Class<?>[] {listener},
                                      new TaktReflection());
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        return method.getDeclaringClass() == Object.class ? method.invoke(this, arguments) : null;
    }
}
