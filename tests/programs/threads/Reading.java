package threads;

import java.util.UUID;

/** Reads the input that -Dinput names, in main or with -Dearly=true in a class's initialiser. */
public final class Reading {
    private static final class Early { static final long VALUE = read(); }

    private static long read() {
        switch (System.getProperty("input")) {
        case "nanos":
            return System.nanoTime();
        case "millis":
            return System.currentTimeMillis();
        default:
            return UUID.randomUUID().getLeastSignificantBits();
        }
    }

    public static void main(String[] args) {
        System.out.println(Boolean.getBoolean("early") ? Early.VALUE : read());
    }
}
