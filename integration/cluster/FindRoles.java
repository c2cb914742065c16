import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** Checks that pgjdbc finds the leader and a follower among the hosts of its argument. */
final class FindRoles {
  public static void main(String[] args) throws SQLException {
    for (String role : List.of("primary", "secondary")) {
      String url = "jdbc:postgresql://" + args[0] + "/belfry?targetServerType=" + role;
      try (Connection connection = DriverManager.getConnection(url, "belfry", "belfry");
          ResultSet rows = connection.createStatement().executeQuery("SELECT pg_is_in_recovery()")) {
        if (!rows.next() || rows.getBoolean(1) != role.equals("secondary")) {
          throw new AssertionError("pgjdbc did not find a " + role);
        }
      }
    }
  }
}
