package dev.belfry.sql.syntax;

import dev.belfry.api.Bookmark;
import dev.belfry.api.ChannelPattern;
import dev.belfry.api.Isolation;
import dev.belfry.api.LockWait;
import dev.belfry.api.Retention;
import dev.belfry.sql.syntax.FromItem.TableName;
import dev.belfry.sql.syntax.Query.With;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement as it is written. A list that a statement may leave out is then empty. */
public sealed interface Statement {
  /** Reads or writes rows, so it has a plan. */
  sealed interface Data extends Statement {}

  /** Changes the rows of one table. */
  sealed interface Write extends Data {
    With with();

    TableName table();

    Returning returning();
  }

  /** Changes tables, indexes or channels. */
  non-sealed interface Definition extends Statement {}

  /** Begins, ends or marks a transaction. */
  sealed interface Control extends Statement {}

  /** Acts on the whole engine, outside any transaction. */
  sealed interface Administration extends Statement {}

  // Data

  record Select(Query query) implements Data {}

  /** The query of a cursor through which rows may be changed. */
  record CursorQuery(Query query) implements Data {}

  record Insert(
      With with,
      TableName table,
      List<ColumnTarget> columns,
      Overriding overriding,
      Query rows,
      @Nullable OnConflict onConflict,
      Returning returning)
      implements Write {}

  /**
   * Without assignments it is DO NOTHING.
   *
   * @param keys those of the unique indexes that it applies to
   * @param indexWhere a condition under which such an index may be partial
   */
  record OnConflict(
      List<Expression> keys,
      @Nullable Expression indexWhere,
      @Nullable String constraint,
      List<Assignment> assignments,
      @Nullable Expression where) {}

  /** With {@code isRow}, the columns stand in parentheses and the value is a row or a query. */
  record Assignment(List<ColumnTarget> columns, boolean isRow, Expression value, int position) {}

  /** A RETURNING list, with the names that it gives to the row before and after. */
  record Returning(
      List<Query.Target> targets,
      @Nullable String oldAlias,
      @Nullable String newAlias) {}

  record Update(
      With with,
      TableName table,
      List<Assignment> assignments,
      List<FromItem> from,
      @Nullable Expression where,
      Returning returning)
      implements Write {}

  record Delete(
      With with,
      TableName table,
      List<FromItem> using,
      @Nullable Expression where,
      Returning returning)
      implements Write {}

  record Merge(
      With with,
      TableName table,
      FromItem source,
      Expression on,
      List<When> clauses,
      Returning returning)
      implements Write {}

  /** A clause of MERGE. UPDATE has assignments, and INSERT columns and values. */
  record When(
      MergeMatch match,
      @Nullable Expression condition,
      RowAction action,
      List<Assignment> assignments,
      List<ColumnTarget> columns,
      Overriding overriding,
      List<Expression> values) {}

  record Call(Expression.Call procedure) implements Data {}

  record Explain(Data statement, ExplainOptions options) implements Data {}

  record CopyFrom(TableName table, List<String> columns, Map<String, String> options)
      implements Data {}

  /** {@code table} is present if the query is all of that table. */
  record CopyTo(Data query, @Nullable TableName table, Map<String, String> options)
      implements Data {}

  // Definition

  record CreateTable(NewRelation relation, TableElements elements, TableClauses clauses)
      implements Definition {}

  record ColumnSpec(
      String name,
      TypeName type,
      boolean serial,
      boolean notNull,
      @Nullable Expression defaultValue,
      ValueSource source,
      @Nullable Identity identity) {}

  /** With {@code only}, a partitioned table's partitions get none. */
  record CreateIndex(
      @Nullable String name,
      boolean ifAbsent,
      boolean unique,
      QualifiedName table,
      boolean only,
      String method,
      List<IndexKey> keys,
      List<String> included,
      boolean nullsNotDistinct,
      @Nullable Expression condition)
      implements Definition {}

  /** {@code kind} is the word after REINDEX, in lower case. */
  /** One that is written with CONCURRENTLY, and so cannot be part of a larger transaction. */
  record Concurrently(Definition definition) implements Definition {
    static Definition ifSo(boolean isConcurrent, Definition definition) {
      return isConcurrent ? new Concurrently(definition) : definition;
    }
  }

  record Reindex(String kind, @Nullable QualifiedName name) implements Definition {}

  record DefineTrigger(TriggerStatement statement) implements Definition {}

  record DefineRoutine(RoutineStatement statement) implements Definition {}

  record DefineType(TypeStatement statement) implements Definition {}

  /** With a table it is a feed. A null retention is the default. */
  record CreateChannel(
      String name,
      boolean ifAbsent,
      @Nullable QualifiedName table,
      @Nullable Retention retention) implements Definition {}

  record AlterChannel(String name, Retention retention) implements Definition {}

  record DropChannels(boolean ifExists, List<String> names) implements Definition {}

  record DropSubscription(boolean ifExists, Bookmark subscription) implements Definition {}

  // Control

  record Begin(String tag, Modes modes) implements Control {}

  record Modes(@Nullable Isolation isolation, @Nullable Boolean readOnly) {}

  record End(boolean commit, boolean chain) implements Control {}

  record SetModes(Modes modes, boolean forSession) implements Control {}

  record SetSavepoint(String name) implements Control {}

  record ReleaseSavepoint(String name) implements Control {}

  record RollbackTo(String name) implements Control {}

  // Administration

  record CreateDatabase(String name, String owner, String template, boolean isTemplate)
      implements Administration {}

  record DropDatabase(String name, boolean ifExists, boolean force) implements Administration {}

  /** A null value is the default. */
  record AlterSystem(String name, @Nullable String value) implements Administration {}

  /** CHECKPOINT, VACUUM or ANALYZE, which is also its tag. */
  record Maintain(String command, boolean full, List<QualifiedName> tables)
      implements Administration {}

  // The session

  record Listen(String channel) implements Statement {}

  /** LISTEN FROM a named subscription's position, or without one from the given position. */
  record ListenFrom(String channel, long position, @Nullable Bookmark subscription)
      implements Statement {}

  /** LISTEN FOR a query, or an EXPLAIN of that. */
  record ListenFor(String channel, Select query, boolean explains) implements Indirect {}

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

  record LockTables(List<QualifiedName> tables, TableLockMode mode, LockWait lockWait)
      implements Statement {}

  record ChangeRights(RightsStatement statement) implements Statement {}
  /** SET CONSTRAINTS, which without names is for all. */
  record SetConstraints(List<QualifiedName> names, boolean deferred) implements Statement {}

  record DiscardAll() implements Statement {}

  /** DISCARD of {@code TEMP}, {@code SEQUENCES} or {@code PLANS}. */
  record Discard(String what) implements Statement {}

  // Statements about other statements

  /** Has no plan of its own, but prepares, runs or reads another statement. */
  sealed interface Indirect extends Statement {}

  record Prepare(String name, List<TypeName> types, Statement statement) implements Indirect {}

  /** EXECUTE or, with options, EXPLAIN EXECUTE. */
  record Execute(
      String name, List<Expression> arguments, @Nullable ExplainOptions explain)
      implements Indirect {}

  record Declare(String name, boolean binary, Scrolling scrolling, boolean hold, Data query)
      implements Indirect {}

  /** FETCH or MOVE, as its {@code command} says, with which its tag starts. */
  record Fetch(String name, Movement movement, String command) implements Indirect {
    public boolean returnsRows() {
      return !command.equals("MOVE");
    }
  }

  /** Its query is a {@link Select} or an {@link Execute}. It may rename the first columns. */
  record CreateTableAs(
      NewRelation relation, List<String> columns, Statement query, boolean withData)
      implements Indirect {
    /** What fills the table. A WITH that writes must stay outermost. */
    public Insert insertOf(Query rows, String schema) {
      return new Insert(
          rows.with(),
          TableName.of(new QualifiedName(schema, relation.name().name()), 0),
          List.of(),
          Overriding.NOTHING,
          new Query(With.NONE, rows.body(), rows.tail()),
          null,
          new Returning(List.of(), null, null));
    }
  }
}
