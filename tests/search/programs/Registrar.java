package bugs;

import java.lang.management.ManagementFactory;
import java.net.URL;
import java.security.Provider;
import java.security.Security;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import javax.management.ObjectName;
import javax.management.timer.Timer;

/**
 * Registers with the JDK as libraries do. Each step goes otherwise if it is taken a second time.
 */
public final class Registrar {
    private static final Logger LOG = Logger.getLogger("registrar");

    @SuppressWarnings({"deprecation", "serial"}) // JDK 8 has no other constructor of a provider.
    public static void main(String[] args) throws Exception {
        /* A logger that the last run dropped must not be met as a cleared reference. */
        System.gc();
        Logger.getLogger("dropped");
        useDatabase();
        System.out.println("handlers " + Logger.getLogger("").getHandlers().length + ", filter " +
                           LOG.getFilter());
        LOG.setFilter(record -> false);
        LOG.addHandler(new StreamHandler() {
            @Override
            public void close() {
                System.out.println("closed");
            }
        });
        ManagementFactory.getPlatformMBeanServer().registerMBean(new Timer(),
                                                                 new ObjectName("bugs:type=Timer"));
        System.out.println("provider " + (Security.addProvider(new Provider("own", 1, "") {}) > 0));
        URL.setURLStreamHandlerFactory(protocol -> null);
    }

    private static void useDatabase() throws SQLException {
        try (Connection database =
                 DriverManager.getConnection("jdbc:h2:mem:kept;DB_CLOSE_DELAY=-1")) {
            database.createStatement().execute("create table once(id int)");
            System.out.println("drivers " + Collections.list(DriverManager.getDrivers()).size() +
                               ", version " +
                               database.getClass().getPackage().getImplementationVersion());
        }
    }
}
