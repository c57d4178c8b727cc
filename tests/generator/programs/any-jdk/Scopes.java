package generated;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;

/** Structured concurrency. It is a preview that differs by release, so it takes reflection. */
final class Scopes {
    private Scopes() {}

    private static Class<?> type(String nested) throws ClassNotFoundException {
        return Class.forName("java.util.concurrent.StructuredTaskScope" + nested);
    }

    /** Calls the method of that name which takes these arguments. */
    private static Object call(String nested, Object receiver, String name, Object... arguments)
        throws Exception {
        for (Method method : type(nested).getMethods()) {
            Class<?>[] parameters = method.getParameterTypes();
            if (method.getName().equals(name) && parameters.length == arguments.length &&
                (arguments.length == 0 || parameters[0].isInstance(arguments[0]))) {
                try {
                    return Census.count(method.invoke(receiver, arguments));
                } catch (InvocationTargetException thrown) {
                    throw(Exception) thrown.getCause();
                }
            }
        }
        throw new AssertionError(name);
    }

    private static AutoCloseable open(Party party) throws Exception {
        if (Choices.JDK < 25) {
            Class<?> type = type(party.oneOf("", "$ShutdownOnFailure", "$ShutdownOnSuccess"));
            return (AutoCloseable)Census.count(type.getConstructor().newInstance());
        }
        Duration timeout = Duration.ofNanos(party.unit().toNanos(100 * party.pick(8)));
        Function<Object, Object> limit = configuration -> {
            try {
                return call("$Configuration", configuration, "withTimeout", timeout);
            } catch (Exception thrown) {
                throw new AssertionError(thrown);
            }
        };
        String joiner = party.oneOf("awaitAllSuccessfulOrThrow", "anySuccessfulResultOrThrow");
        return (AutoCloseable)call("", null, "open", call("$Joiner", null, joiner), limit);
    }

    @SuppressWarnings("try")
    static void use(Party party) throws Exception {
        List<Object> subtasks = new ArrayList<>();
        try (AutoCloseable scope = open(party)) {
            for (int i = 0; i < 2; i++)
                subtasks.add(call("", scope, "fork", (Callable<?>)Arguments.item(party)::call));
            party.attempt(same -> call("", scope, "join"));
            // Closing the outer scope first is a violation of their structure.
            if (party.pick(8) == 0)
                open(party);
        }
        for (Object subtask : subtasks)
            party.note(call("$Subtask", subtask, "state"));
    }
}
