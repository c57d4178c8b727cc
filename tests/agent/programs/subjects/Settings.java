package subjects;

import java.util.Properties;

/** Looks up so many names that some share a bucket with a property that a JVM flag adds. */
public final class Settings {
    private static final boolean INHERITS_LOOKUPS =
        System.getProperty("java.specification.version").equals("1.8");

    public static void main(String[] arguments) {
        Properties all = System.getProperties();
        int found = 0;
        for (int i = 0; i < 2000; i++) {
            String name = "setting." + i;
            System.setProperty(name, "on");
            found += all.getProperty(name).length() +
                     (scala.sys.package$.MODULE$.props().contains(name) ? 1 : 0);
            if (!INHERITS_LOOKUPS && all.containsKey(name))
                found += all.put(name, all.get(name)).hashCode();
            System.clearProperty(name);
            found += all.getProperty(name, "").length();
        }
        System.out.println(found);
    }
}
