package api;

import takt.api.Profiler;

/** Warms up, works in a region, and cools down. */
public final class Steering {
    static long spin(int rounds) {
        long sum = 0;
        for (int i = 0; i < rounds; i++)
            sum += i ^ sum >> 3;
        return sum;
    }

    static long warmUp() {
        return spin(900_000);
    }

    static long measured() {
        return spin(100_000);
    }

    @SuppressWarnings("try")
    public static void main(String[] args) {
        long sum = warmUp();
        try (Profiler.Region outer = Profiler.region()) {
            try (Profiler.Region inner = Profiler.region()) {
                sum += measured();
            }
            sum += measured();
        }
        System.out.println(sum + warmUp());
    }
}
