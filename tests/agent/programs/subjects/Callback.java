package subjects;

/** Calls C, which calls back. The argument is the library built from callback.c. */
public final class Callback {
    static native long throughC();

    static long work(int rounds) {
        return Layers.own(rounds);
    }

    public static void main(String[] args) {
        System.load(args[0]);
        System.out.println(throughC() + work(5000));
    }
}
