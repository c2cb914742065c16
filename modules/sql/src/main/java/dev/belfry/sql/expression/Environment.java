package dev.belfry.sql.expression;

import dev.belfry.api.Management;
import dev.belfry.api.Session;
import dev.belfry.api.WriteTransaction;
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

  String setting(String name);

  void set(String name, String value, boolean local);

  /** The bytes that one sort, grouping or list of returned rows may take. */
  long workMemory();

  /** Fails if the statement was cancelled or is out of time. */
  void checkStatement();

  /** Fails if the transaction is read only. */
  void checkWritable();
}
