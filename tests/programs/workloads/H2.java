package workloads;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.LongSupplier;

/** Fills, updates, joins and empties a table of an in-memory database. */
public final class H2 implements LongSupplier {
    private final List<String> words = Words.list(400);
    private final Connection connection;

    public H2() throws SQLException {
        connection = DriverManager.getConnection("jdbc:h2:mem:shop;DB_CLOSE_ON_EXIT=FALSE");
        try (Statement statement = connection.createStatement()) {
            statement.execute("create table item(id int primary key, name varchar, price int)");
            statement.execute("create index by_name on item(name)");
        }
    }

    @Override
    public long getAsLong() {
        try (Statement statement = connection.createStatement()) {
            fill();
            statement.executeUpdate("update item set price = price + 1 where name like 'k%'");
            return sumOfJoin(statement) + statement.executeUpdate("delete from item");
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private void fill() throws SQLException {
        try (PreparedStatement insert =
                 connection.prepareStatement("insert into item values(?, ?, ?)")) {
            for (int id = 0; id < words.size(); id++) {
                insert.setInt(1, id);
                insert.setString(2, words.get(id));
                insert.setInt(3, id * 17 % 90);
                insert.executeUpdate();
            }
        }
    }

    private static long sumOfJoin(Statement statement) throws SQLException {
        long sum = 0;
        try (ResultSet rows = statement.executeQuery(
                 "select a.name, sum(b.price) from item a join item b on a.name = b.name"
                 + " group by a.name order by 2")) {
            while (rows.next()) {
                sum += rows.getLong(2);
            }
        }
        return sum;
    }
}
