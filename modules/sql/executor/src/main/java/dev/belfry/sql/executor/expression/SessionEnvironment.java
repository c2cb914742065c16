package dev.belfry.sql.executor.expression;

import dev.belfry.api.Management;
import dev.belfry.api.Row;
import dev.belfry.api.Session;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.Actor;
import dev.belfry.sql.catalog.Introspection;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Notice;
import dev.belfry.sql.spi.type.EnumLabel;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The session that a statement runs in. Its methods are those of {@link CallContext}. */
public interface SessionEnvironment extends TextContext {
  WriteTransaction transaction();

  Session session();

  Management management();

  String user();

  String setting(String name);

  void set(String name, @Nullable String value, boolean local);

  void publish(String channel, String payload);

  /** The row of a table that a cursor is on. Fails if there is no such row. */
  Row currentRow(String cursor, Table table);

  Actor actor();

  /** Does work with the rights of another role, which that work cannot exchange for others. */
  <T> T as(String role, Supplier<T> work);
  /** The name of the session's temporary schema, which is searched and cleaned up from now on. */
  String useTemporarySchema();

  Routines routines();

  /** See {@link Frame#derived}. */
  <T> T derived(Object key, Function<StatementCatalog, T> making, Frame holder);

  Introspection introspection();

  void checkStatement();

  void checkWritable();

  Instant statementStart();

  long transactionId();

  /** See {@link Frame#withholdLabel}. */
  void withholdLabel(long enumOid, EnumLabel label);

  @Nullable
  Object call(String function, List<SqlType> types, List<Object> arguments, CallContext caller);

  void notice(Notice notice);

  /** The bytes that one sort, grouping or list of returned rows may take. */
  long workMemory();
}
