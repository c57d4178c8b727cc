package services;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Clients of a Shop. Given PORT and paths, prints the answer to each. Given PORT, "load" and
 * SECONDS, keeps eight connections busy, and prints how many answers came in each second.
 */
public final class Shoppers {
    private static final int CONNECTIONS = 8;

    private final Socket socket;
    private final BufferedReader input;

    private Shoppers(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setTcpNoDelay(true);
        input = new BufferedReader(new InputStreamReader(socket.getInputStream()));
    }

    private String get(String path) {
        try {
            socket.getOutputStream().write(("GET /" + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n")
                                               .getBytes(StandardCharsets.US_ASCII));
            String status = input.readLine();
            if (!status.endsWith("200 OK"))
                throw new IOException(status);
            while (!input.readLine().isEmpty())
                continue;
            return input.readLine();
        } catch (IOException broken) {
            throw new UncheckedIOException(broken);
        }
    }

    private static void load(int port, int seconds) throws Exception {
        AtomicLong answers = new AtomicLong();
        for (int i = 0; i < CONNECTIONS; i++) {
            Shoppers client = new Shoppers(port);
            Thread thread = new Thread(() -> {
                while (client.get("cart") != null)
                    answers.incrementAndGet();
            });
            thread.setDaemon(true);
            thread.start();
        }
        for (int i = 0; i < seconds; i++) {
            Thread.sleep(1000);
            System.out.println(answers.getAndSet(0));
        }
    }

    public static void main(String[] arguments) throws Exception {
        int port = Integer.parseInt(arguments[0]);
        if (arguments[1].equals("load")) {
            load(port, Integer.parseInt(arguments[2]));
            return;
        }
        Shoppers client = new Shoppers(port);
        for (int i = 1; i < arguments.length; i++)
            System.out.println(client.get(arguments[i]));
    }
}
