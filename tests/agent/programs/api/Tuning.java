package api;

import takt.api.Profiler;

/** Does the same work at the interval that it was started with, and at one of 1,000. */
public final class Tuning {
    static long spin() {
        long sum = 0;
        for (int i = 0; i < 100_000; i++)
            sum += i ^ sum >> 3;
        return sum;
    }

    public static void main(String[] args) {
        long sum = spin();
        Profiler.setInterval(1000);
        System.out.println(sum + spin());
    }
}
