package dev.belfry.benchmarks.queries;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/**
 * A database on 127.0.0.1, written {@code PORT/DATABASE}. {@code PGUSER} and {@code PGPASSWORD} say
 * who logs in.
 */
record Server(int port, String database) {
  static Server parse(String address) {
    String[] parts = address.split("/", 2);
    return new Server(Integer.parseInt(parts[0]), parts.length == 2 ? parts[1] : "belfry");
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:%d/%s".formatted(port, database),
        System.getenv().getOrDefault("PGUSER", "belfry"),
        System.getenv("PGPASSWORD"));
  }
}
