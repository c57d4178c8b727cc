import java.io.File;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;

/** A program for the command's tests, which does what its first argument says. */
public final class Guest {
    private Guest() {}

    public static void main(String[] arguments) throws IOException {
        switch (arguments[0]) {
        case "exit":
            System.out.println("sum " + sum(1_000_000));
            System.exit(Integer.parseInt(arguments[1]));
            break;
        case "third":
            // Fails on its third run in a folder.
            System.exit(new File("1").createNewFile() || new File("2").createNewFile() ? 0 : 4);
            break;
        case "echo":
            for (int next = System.in.read(); next >= 0; next = System.in.read())
                System.out.write(next);
            System.out.println(System.getProperty("guest", ""));
            break;
        case "await":
            // Works until the file is there, says so, and never ends.
            while (!new File(arguments[1]).exists())
                sum(1_000_000);
            System.out.println("ready");
            while (true)
                LockSupport.park();
        default:
            throw new IllegalArgumentException(arguments[0]);
        }
    }

    private static long sum(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++)
            sum += i;
        return sum;
    }
}
