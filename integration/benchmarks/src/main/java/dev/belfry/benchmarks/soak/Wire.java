package dev.belfry.benchmarks.soak;

import java.sql.Connection;
import java.sql.SQLException;

/** The way to the gateway. */
interface Wire {
  Connection connect() throws SQLException;
}
