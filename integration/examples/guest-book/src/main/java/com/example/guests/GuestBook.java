package com.example.guests;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.jdbc.DataSourceFactory;

/** Signs a table in the container's database each time that its bundle starts. */
@Component
public final class GuestBook {
  @Activate
  public GuestBook(@Reference(target = "(osgi.jdbc.driver.name=Belfry)") DataSourceFactory factory)
      throws SQLException {
    DataSource source = factory.createDataSource(null);
    try (Connection connection = source.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE IF NOT EXISTS visits (number serial PRIMARY KEY)");
      ResultSet visit = statement.executeQuery("INSERT INTO visits DEFAULT VALUES RETURNING number");
      visit.next();
      System.out.println("the guest book has visit " + visit.getInt(1));
    }
  }
}
