package subjects;

import java.util.TreeSet;
import scala.collection.immutable.List;
import scala.collection.immutable.List$;

/** Works in the application, in Scala's library and in the JDK, on two threads. */
public final class Layers {
    static final class Spared {
        static long work(int rounds) {
            return own(rounds);
        }
    }

    static long own(int rounds) {
        long sum = 0;
        for (int i = 0; i < rounds; i++)
            sum += i ^ sum >> 3;
        return sum;
    }

    static long library(int rounds) {
        List<Integer> list = List$.MODULE$.empty();
        for (int i = 0; i < rounds; i++)
            list = list.$colon$colon(i);
        return list.reverse().length();
    }

    static long jdk(int rounds) {
        TreeSet<Integer> set = new TreeSet<>();
        for (int i = 0; i < rounds; i++)
            set.add(i * 7919 % 1009);
        return set.size();
    }

    public static void main(String[] args) throws InterruptedException {
        int rounds = Integer.parseInt(args[0]);
        Thread worker = new Thread(() -> own(1000), "worker 12-b3");
        worker.start();
        worker.join();
        long sum = 0;
        for (int i = 0; i < rounds; i++)
            sum += own(9000) + library(1000) + jdk(300) + Spared.work(1000);
        System.out.println(sum);
    }
}
