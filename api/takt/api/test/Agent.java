package takt.api.test;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Calls java.lang.TaktRerun, which the agent defines. */
final class Agent {
    private static final Class<?> BRIDGE = find();

    private Agent() {}

    private static Class<?> find() {
        try {
            return Class.forName("java.lang.TaktRerun");
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }

    static boolean isLoaded() {
        return BRIDGE != null;
    }

    /** {@code target} is null for a static method. */
    static Object call(Object target, String name, Object... arguments) throws Throwable {
        for (Method method : BRIDGE.getMethods()) {
            if (!method.getName().equals(name) || method.getParameterCount() != arguments.length)
                continue;
            try {
                return method.invoke(target, arguments);
            } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
            }
        }
        throw new IllegalStateException("takt's agent and takt-api.jar are of different versions");
    }
}
