package guests;

import org.mockito.Mockito;

/** Calls a final class as often before it is mocked inline, and so retransformed, as after. */
public final class Mocking {
    static final class Sealed {
        int before(int n) {
            return n * 2 + 1;
        }

        int after(int n) {
            return n * 2 + 1;
        }

        int mocked() {
            return 1;
        }
    }

    public static void main(String[] args) {
        Sealed real = new Sealed();
        int sum = 0;
        for (int i = 0; i < 100; i++)
            sum += real.before(i);
        Sealed mock = Mockito.mock(Sealed.class);
        Mockito.when(mock.mocked()).thenReturn(42);
        for (int i = 0; i < 100; i++)
            sum += real.after(i);
        System.out.println(mock.mocked() + " " + real.mocked() + " " + sum);
    }
}
