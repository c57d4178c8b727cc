package java.lang;

import java.lang.reflect.Executable;
import java.lang.reflect.Method;

/** Orders that the JVM leaves to chance. The C side is agent/hooks/jdk/jdk_order.c. */
public final class TaktOrder {
    private TaktOrder() {}

    /**
     * By name, then by parameters. The JVM gives members in the order of their names' addresses. A
     * shell sort needs no class that would have to be loaded, here in the middle of reflection.
     */
    public static void sort(Executable[] members) {
        long saved = TaktCounter.pause();
        try {
            for (int gap = members.length / 2; gap > 0; gap = gap == 2 ? 1 : gap * 5 / 11)
                sortWithGap(members, gap);
        } finally {
            TaktCounter.resume(saved);
        }
    }

    private static void sortWithGap(Executable[] members, int gap) {
        for (int i = gap; i < members.length; i++) {
            Executable member = members[i];
            int at = i;
            for (; at >= gap && compare(members[at - gap], member) > 0; at -= gap)
                members[at] = members[at - gap];
            members[at] = member;
        }
    }

    private static int compare(Executable first, Executable second) {
        int order = first.getName().compareTo(second.getName());
        if (order == 0)
            order = first.getParameterCount() - second.getParameterCount();
        if (order != 0)
            return order;
        Class<?>[] firstTypes = first.getParameterTypes();
        Class<?>[] secondTypes = second.getParameterTypes();
        for (int i = 0; order == 0 && i < firstTypes.length; i++)
            order = compare(firstTypes[i], secondTypes[i]);
        if (order == 0 && first instanceof Method)
            order = compare(((Method)first).getReturnType(), ((Method)second).getReturnType());
        return order;
    }

    private static int compare(Class<?> first, Class<?> second) {
        return first == second ? 0 : first.getName().compareTo(second.getName());
    }
}
