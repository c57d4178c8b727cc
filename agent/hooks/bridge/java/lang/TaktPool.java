package java.lang;

/** What the agent adds to a dispatcher's ForkJoinPool. */
public interface TaktPool {
    TaktCell taktCellOf(Object mailbox);
}
