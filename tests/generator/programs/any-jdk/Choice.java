package generated;

/** A named way to make a part of a program. */
final class Choice<T> {
    interface Maker<T> {
        T make(Party party) throws Exception;
    }

    final String name;
    final Maker<T> maker;

    Choice(String name, Maker<T> maker) {
        this.name = name;
        this.maker = maker;
    }

    @Override
    public String toString() {
        return name;
    }
}
