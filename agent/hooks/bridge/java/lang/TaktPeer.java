package java.lang;

/** Artery's association with one other actor system. Each method gives an Address. */
public interface TaktPeer {
    Object taktOwnAddress();

    Object taktAddress();
}
