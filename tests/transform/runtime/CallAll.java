import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;

/** Calls each `static int mN(int fuel, int value)` of a made-up class, and prints what it gives. */
public final class CallAll {
    private CallAll() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Method[] methods = Class.forName(arguments[0]).getDeclaredMethods();
        Arrays.sort(methods, Comparator.comparing(Method::getName));
        for (Method method : methods) {
            for (int value = 0; value < 4 && method.getName().startsWith("m"); value++)
                System.out.println(outcome(method, value));
        }
    }

    private static Object outcome(Method method, int value) throws IllegalAccessException {
        try {
            return method.invoke(null, 12, value);
        } catch (InvocationTargetException thrown) {
            return thrown.getCause().getClass();
        }
    }
}
