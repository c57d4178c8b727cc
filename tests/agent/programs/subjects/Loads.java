package subjects;

/** Runs the static method `run` of each class that it is given, and says how that went. */
public final class Loads {
    public static void main(String[] args) throws ReflectiveOperationException {
        for (String name : args) {
            try {
                System.out.println(Class.forName(name).getMethod("run").invoke(null));
            } catch (UnsupportedClassVersionError refused) {
                System.out.println("too new");
            }
        }
    }
}
