import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Connects to a URL, runs some statements, and prints the first value that the last one gives. */
class FirstAnswer {
  public static void main(String[] args) throws SQLException {
    try (Connection connection = DriverManager.getConnection(args[0]);
        Statement statement = connection.createStatement()) {
      for (int i = 1; i < args.length; i++) {
        statement.execute(args[i]);
      }
      ResultSet rows = statement.getResultSet();
      rows.next();
      System.out.println(rows.getString(1));
    }
  }
}
