package subjects;

/** Overflows its stack before any of its methods has returned. */
public final class Bottomless {
    static void fall() {
        fall();
    }

    public static void main(String[] args) {
        try {
            fall();
        } catch (StackOverflowError expected) {
            System.out.println("landed");
        }
    }
}
