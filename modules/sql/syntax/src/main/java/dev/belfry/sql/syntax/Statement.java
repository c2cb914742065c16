package dev.belfry.sql.syntax;

import dev.belfry.api.Bookmark;
import dev.belfry.api.ChannelPattern;
import dev.belfry.api.Isolation;
import dev.belfry.api.LockWait;
import dev.belfry.api.Retention;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement as it is written. A list that a statement may leave out is then empty. */
public sealed interface Statement {
  /** Reads or writes rows, so it has a plan. */
  sealed interface Data extends Statement {}

  /** Changes tables, indexes or channels. */
  sealed interface Definition extends Statement {}

  /** Begins, ends or marks a transaction. */
  sealed interface Control extends Statement {}

  /** Acts on the whole engine, outside any transaction. */
  sealed interface Administration extends Statement {}

  // Data

  record Select(
      boolean distinct,
      List<Target> targets,
      @Nullable Source from,
      @Nullable Expression where,
      List<Expression> groupBy,
      @Nullable Expression having,
      QueryTail tail)
      implements Data {}

  /** What comes after a query's rows are known. {@code lock} is that of FOR UPDATE. */
  record QueryTail(
      List<Order> orderBy,
      @Nullable Expression limit,
      @Nullable Expression offset,
      @Nullable LockWait lock) {}

  record Target(Expression expression, @Nullable String alias) {}

  /** What FROM reads. */
  sealed interface Source {
    String alias();
  }

  record TableName(String name, String alias) implements Source {}

  /** {@code columns} renames the first of its columns. */
  record FunctionRows(Expression.Call call, String alias, List<String> columns) implements Source {}

  record Order(Expression expression, boolean descending, boolean nullsFirst) {}

  /** Its rows come from {@code query} if that is given, and otherwise from {@code values}. */
  record Insert(
      TableName table,
      List<String> columns,
      List<List<Expression>> values,
      @Nullable Select query,
      @Nullable OnConflict onConflict,
      List<Target> returning)
      implements Data {}

  /** Without assignments it is DO NOTHING. */
  record OnConflict(
      List<String> columns,
      @Nullable String constraint,
      List<Assignment> assignments,
      @Nullable Expression where) {}

  record Assignment(String column, Expression value) {}

  record Update(
      TableName table,
      List<Assignment> assignments,
      @Nullable Expression where,
      List<Target> returning)
      implements Data {}

  record Delete(TableName table, @Nullable Expression where, List<Target> returning)
      implements Data {}

  record Explain(Data statement, boolean analyze, boolean verbose) implements Data {}

  record CopyFrom(String table, List<String> columns, Map<String, String> options)
      implements Data {}

  record CopyTo(Data query, Map<String, String> options) implements Data {}

  // Definition

  record CreateTable(String name, boolean ifAbsent, List<ColumnSpec> columns, List<KeySpec> keys)
      implements Definition {}

  record ColumnSpec(
      String name,
      TypeName type,
      boolean serial,
      boolean notNull,
      @Nullable Expression defaultValue) {}

  /** A PRIMARY KEY or UNIQUE constraint. */
  record KeySpec(@Nullable String name, boolean primary, List<String> columns) {}

  /** Each key's expression is a column's name. */
  record CreateIndex(
      @Nullable String name,
      boolean ifAbsent,
      boolean unique,
      String table,
      List<Order> keys,
      List<String> included)
      implements Definition {}

  /** ALTER TABLE with ADD COLUMN and ADD of constraints. */
  record AddToTable(String name, List<Addition> additions) implements Definition {}

  /** One ADD: a column with its own keys, or just a key. */
  record Addition(boolean ifAbsent, List<ColumnSpec> columns, List<KeySpec> keys) {}

  record Drop(boolean isTable, boolean ifExists, List<String> names, boolean cascade)
      implements Definition {}

  record Truncate(List<String> tables) implements Definition {}

  record DefineType(TypeStatement statement) implements Definition {}

  /** With a table it is a feed. A null retention is the default. */
  record CreateChannel(
      String name,
      boolean ifAbsent,
      @Nullable String table,
      @Nullable Retention retention) implements Definition {}

  record AlterChannel(String name, Retention retention) implements Definition {}

  record DropChannels(boolean ifExists, List<String> names) implements Definition {}

  record DropSubscription(boolean ifExists, Bookmark subscription) implements Definition {}

  // Control

  record Begin(String tag, Modes modes) implements Control {}

  record Modes(@Nullable Isolation isolation, @Nullable Boolean readOnly) {}

  record End(boolean commit) implements Control {}

  record SetModes(Modes modes, boolean forSession) implements Control {}

  record SetSavepoint(String name) implements Control {}

  record ReleaseSavepoint(String name) implements Control {}

  record RollbackTo(String name) implements Control {}

  // Administration

  record CreateDatabase(String name) implements Administration {}

  record DropDatabase(String name, boolean ifExists) implements Administration {}

  /** CREATE USER or ALTER USER; what is null stays as it is. */
  record PutUser(
      String name,
      boolean create,
      @Nullable String password,
      @Nullable Boolean admin) implements Administration {
    @Override
    public String toString() {
      return "PutUser[" + name + "]";
    }
  }

  record DropUser(String name, boolean ifExists) implements Administration {}

  /** A null value is the default. */
  record AlterSystem(String name, @Nullable String value) implements Administration {}

  /** CHECKPOINT, VACUUM or ANALYZE, which is also its tag. */
  record Maintain(String command, boolean full, List<String> tables) implements Administration {}

  // The session

  record Listen(String channel) implements Statement {}

  /** LISTEN FROM a named subscription's position, or without one from the given position. */
  record ListenFrom(String channel, long position, @Nullable Bookmark subscription)
      implements Statement {}

  /** LISTEN LIKE or UNLISTEN LIKE. */
  record ListenLike(ChannelPattern pattern, boolean listen) implements Statement {}

  /** A null channel is all of them. */
  record Unlisten(@Nullable String channel) implements Statement {}

  record Notify(String channel, String payload) implements Statement {}

  /** SET or RESET. A null name is all settings, and a null value the default. */
  record SetVariable(
      String tag, @Nullable String name, @Nullable String value, boolean local)
      implements Statement {}

  /** A null name is all settings. */
  record Show(@Nullable String name) implements Statement {}

  /** DEALLOCATE of a prepared statement or CLOSE of a portal. A null name is all of them. */
  record Forget(boolean isPortal, @Nullable String name) implements Statement {}

  record Do(String language, String code) implements Statement {}

  record DiscardAll() implements Statement {}
}
