package threads;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Talks to a thread of its own through a loopback socket. */
public final class Loopback {
    public static void main(String[] args) throws IOException {
        InetAddress here = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket(0, 1, here)) {
            new Thread(() -> shoutBack(server), "server").start();
            try (Socket client = new Socket(here, server.getLocalPort())) {
                new DataOutputStream(client.getOutputStream()).writeUTF("hello");
                System.out.println(new DataInputStream(client.getInputStream()).readUTF());
            }
        }
    }

    private static void shoutBack(ServerSocket server) {
        try (Socket peer = server.accept()) {
            String heard = new DataInputStream(peer.getInputStream()).readUTF();
            new DataOutputStream(peer.getOutputStream()).writeUTF(heard + "!");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
