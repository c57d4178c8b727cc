package scripted;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Threads that follow random scripts: SEED THREADS OPERATIONS prints what they saw. With a fourth
 * word it starts no thread, and prints every outcome that some interleaving has.
 */
public final class Scripted {
    /** Each kind of cell has a read and a write. The plain one is guarded by the lock. */
    private static final int ATOMIC = 0, VOLATILE = 1, STATIC = 2, MAP = 3, PLAIN = 4, CELLS = 5;
    private static final int READ = 0, WRITE = 1, ADD = 2, LOCK = 3, UNLOCK = 4, ENTER = 5,
                             EXIT = 6, LOOK = 7;
    /** A model's state has these after the cells, and then each thread's place and memory. */
    private static final int LOCKED = CELLS, ENTERED = CELLS + 1, THREADS = CELLS + 2;

    private static volatile int shared;
    private final AtomicInteger atomic = new AtomicInteger();
    private final Map<Integer, Integer> map = new ConcurrentHashMap<>();
    private final ReentrantLock lock = new ReentrantLock();
    private volatile int field;
    private int plain;

    private static int[][] script(Random dice, int operations) {
        List<int[]> steps = new ArrayList<>();
        for (int i = 0; i < operations; i++) {
            int[] access = {dice.nextInt(2), dice.nextInt(3) == 0 ? dice.nextInt(PLAIN) : ATOMIC};
            int form = dice.nextInt(10);
            if (form < 2)
                steps.addAll(
                    Arrays.asList(new int[] {LOCK}, new int[] {ADD, PLAIN}, new int[] {UNLOCK}));
            else if (form == 2)
                steps.addAll(Arrays.asList(new int[] {LOCK}, access, new int[] {UNLOCK}));
            else if (form == 3)
                steps.addAll(Arrays.asList(new int[] {ENTER}, access, new int[] {EXIT}));
            else
                steps.add(form == 4   ? new int[] {ADD, ATOMIC}
                          : form == 5 ? new int[] {LOOK}
                                      : access);
        }
        return steps.toArray(new int[0][]);
    }

    private int read(int cell) {
        return cell == ATOMIC ? atomic.get()
        : cell == VOLATILE    ? field
        : cell == STATIC      ? shared
                              : map.getOrDefault(0, 0);
    }

    private void write(int cell, int value) {
        if (cell == ATOMIC)
            atomic.set(value);
        else if (cell == VOLATILE)
            field = value;
        else if (cell == STATIC)
            shared = value;
        else
            map.put(0, value);
    }

    private int perform(int[] step, int thread, int memory) {
        if (step[0] == LOCK)
            lock.lock();
        if (step[0] == UNLOCK)
            lock.unlock();
        if (step[0] == WRITE)
            write(step[1], thread + 1);
        if (step[0] == LOOK)
            return memory * 10 + (lock.isLocked() ? 1 : 0);
        if (step[0] == ADD)
            return memory * 10 + (step[1] == PLAIN ? plain++ : atomic.getAndIncrement());
        return step[0] == READ ? memory * 10 + read(step[1]) : memory;
    }

    private int follow(int[][] script, int thread) {
        int memory = 0;
        for (int at = 0; at < script.length; at++) {
            if (script[at][0] != ENTER) {
                memory = perform(script[at], thread, memory);
                continue;
            }
            synchronized (this) {
                memory = perform(script[++at], thread, memory);
            }
        }
        return memory;
    }

    /** False if the thread must wait. */
    private static boolean model(int[] state, int[] step, int thread) {
        int memory = THREADS + 2 * thread + 1;
        if (step[0] == LOCK || step[0] == ENTER)
            return state[step[0] == LOCK ? LOCKED : ENTERED]++ == 0;
        if (step[0] == UNLOCK || step[0] == EXIT)
            state[step[0] == UNLOCK ? LOCKED : ENTERED] = 0;
        else if (step[0] == WRITE)
            state[step[1]] = thread + 1;
        else
            state[memory] = state[memory] * 10 + state[step[0] == LOOK ? LOCKED : step[1]];
        if (step[0] == ADD)
            state[step[1]]++;
        return true;
    }

    private static void list(int[][][] scripts, int[] state, Set<String> seen,
                             Set<String> outcomes) {
        if (!seen.add(Arrays.toString(state)))
            return;
        int[] memories = new int[scripts.length];
        boolean isOver = true;
        for (int thread = 0; thread < scripts.length; thread++) {
            int[] next = state.clone();
            int at = next[THREADS + 2 * thread]++;
            memories[thread] = state[THREADS + 2 * thread + 1];
            isOver &= at == scripts[thread].length;
            if (at < scripts[thread].length && model(next, scripts[thread][at], thread))
                list(scripts, next, seen, outcomes);
        }
        if (isOver)
            outcomes.add(
                outcome(memories, state[ATOMIC], state[VOLATILE], state[STATIC], state[MAP]));
    }

    private static String outcome(int[] memories, int... cells) {
        return Arrays.toString(memories) + Arrays.toString(cells);
    }

    private String play(int[][][] scripts) throws InterruptedException {
        int[] memories = new int[scripts.length];
        Thread[] threads = new Thread[scripts.length];
        for (int i = 0; i < threads.length; i++) {
            int thread = i;
            threads[i] = new Thread(() -> memories[thread] = follow(scripts[thread], thread));
            threads[i].start();
        }
        for (Thread thread : threads)
            thread.join();
        return outcome(memories, read(ATOMIC), read(VOLATILE), read(STATIC), read(MAP));
    }

    public static void main(String[] words) throws InterruptedException {
        Random dice = new Random(Long.parseLong(words[0]) * 0x9E3779B97F4A7C15L);
        int[][][] scripts = new int[Integer.parseInt(words[1])][][];
        for (int thread = 0; thread < scripts.length; thread++)
            scripts[thread] = script(dice, Integer.parseInt(words[2]));
        Set<String> outcomes = new TreeSet<>();
        if (words.length > 3)
            list(scripts, new int[THREADS + 2 * scripts.length], new HashSet<>(), outcomes);
        else
            outcomes.add(new Scripted().play(scripts));
        outcomes.forEach(System.out::println);
    }
}
