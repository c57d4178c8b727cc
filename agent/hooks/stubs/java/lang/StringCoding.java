package java.lang;

/** A method that the JDK has from 19 on. Never embedded. */
final class StringCoding { static native int countPositives(byte[] bytes, int offset, int length); }
