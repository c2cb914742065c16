package dev.belfry.sql.expression;

import dev.belfry.api.Column;
import dev.belfry.api.Management;
import dev.belfry.api.Reservation;
import dev.belfry.api.Session;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.type.SqlType;
import dev.belfry.sql.type.Times;
import java.time.Instant;
import java.time.ZoneId;

/** The session that a statement runs in. */
public interface Environment {
  WriteTransaction transaction();

  Session session();

  Management management();

  String user();

  ZoneId zone();

  /** When the transaction began. */
  Instant now();

  /** That time in a column's type, and in the session's zone. The engine's own would be in UTC. */
  default Object now(Column<?> column) {
    return Times.convert(now(), SqlType.of(column), zone());
  }

  /** The budget for what the running statement holds. */
  default Reservation reserve(String purpose) {
    return session().reserve(purpose);
  }

  String setting(String name);

  void set(String name, String value, boolean local);

  /** The bytes that one sort, grouping or list of returned rows may take. */
  long workMemory();

  /** Fails if the statement was cancelled or is out of time. */
  void checkStatement();

  /** Fails if the transaction is read only. */
  void checkWritable();
}
