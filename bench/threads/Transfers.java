package threads;

/** A deadlock: five tellers each lock two neighbouring accounts of a ring. */
public final class Transfers extends Scene {
    private static final int ACCOUNTS = 5;

    private final int[][] accounts = new int[ACCOUNTS][1];

    private Transfers(String[] arguments) {
        super(arguments);
    }

    private void transfer(int from, int to) {
        synchronized (accounts[isFixed ? Math.min(from, to) : from]) {
            synchronized (accounts[isFixed ? Math.max(from, to) : to]) {
                accounts[from][0]--;
                accounts[to][0]++;
            }
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        Transfers bank = new Transfers(arguments);
        together(ACCOUNTS, teller -> bank.transfer(teller, (teller + 1) % ACCOUNTS));
    }
}
