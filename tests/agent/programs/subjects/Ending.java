package subjects;

/** Works a little, then ends in the way that its argument names. */
public final class Ending {
    public static void main(String[] args) throws InterruptedException {
        System.out.println(Layers.own(100_000));
        switch (args[0]) {
        case "exit":
            System.exit(3);
            break;
        case "halt":
            Runtime.getRuntime().halt(4);
            break;
        case "throw":
            throw new IllegalStateException("on purpose");
        case "wait":
            System.out.println("waiting");
            Thread.sleep(Long.MAX_VALUE);
            break;
        default:
        }
    }
}
