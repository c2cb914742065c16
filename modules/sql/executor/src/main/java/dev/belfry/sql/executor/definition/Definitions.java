package dev.belfry.sql.executor.definition;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.Privilege;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.syntax.NewRelation;
import dev.belfry.sql.syntax.ObjectKind;
import dev.belfry.sql.syntax.ObjectStatement;
import dev.belfry.sql.syntax.Statement;
import dev.belfry.sql.syntax.TableLockMode;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Runs the statements that change tables, indexes and channels. */
public final class Definitions {
  private final WriteTransaction transaction;
  private final DefinitionContext context;
  private final Frame frame;
  private final TypeDefinitions types;

  public Definitions(WriteTransaction transaction, StatementCatalog catalog, Frame frame) {
    this.transaction = transaction;
    this.context = new DefinitionContext(transaction, catalog, frame);
    this.frame = frame;
    this.types = new TypeDefinitions(transaction, catalog, frame);
  }

  public String lock(Statement.LockTables lock) {
    Set<Long> seen = new HashSet<>();
    lock.tables()
        .forEach(name ->
            lock(new Relations(context).relation(name, privilegesFor(lock.mode())), lock, seen));
    return "LOCK TABLE";
  }

  /** Any of these allows it. */
  private static Privilege[] privilegesFor(TableLockMode mode) {
    return Stream.of(
            Privilege.SELECT,
            Privilege.INSERT,
            Privilege.UPDATE,
            Privilege.DELETE,
            Privilege.TRUNCATE,
            Privilege.MAINTAIN)
        .skip(
            mode == TableLockMode.ACCESS_SHARE
                ? 0
                : mode.compareTo(TableLockMode.ROW_EXCLUSIVE) <= 0 ? 1 : 2)
        .toArray(Privilege[]::new);
  }

  /** A view is locked through the tables that it reads. */
  private void lock(CatalogObject relation, Statement.LockTables lock, Set<Long> seen) {
    if (!seen.add(relation.oid())) {
      return;
    } else if (relation.kind().equals(CatalogObject.VIEW)) {
      relation.dependencies().stream()
          .flatMap(oid -> transaction.findObject(oid).stream())
          .filter(read ->
              read.kind().equals(CatalogObject.TABLE) || read.kind().equals(CatalogObject.VIEW))
          .forEach(read -> {
            frame.actor().as(relation.owner()).check(read, transaction, privilegesFor(lock.mode()));
            lock(read, lock, seen);
          });
    } else if (relation.kind().equals(CatalogObject.TABLE)) {
      transaction.lock(
          new Relations(context).table(relation.oid()), lock.mode().strength, lock.lockWait());
    } else {
      throw Relations.wrongKind(relation, ObjectKind.TABLE);
    }
  }

  /** Returns the command tag. */
  public String run(Statement.Definition statement) {
    if (statement instanceof ObjectStatement object) {
      return new ObjectDefinitions(context).run(object);
    } else if (statement instanceof Statement.Concurrently concurrent) {
      return run(concurrent.definition());
    } else if (statement instanceof Statement.CreateTable create) {
      var unused =
          new TableCreation(context, create.relation()).create(create.elements(), create.clauses());
      return "CREATE TABLE";
    } else if (statement instanceof Statement.CreateIndex create) {
      new IndexDefinitions(context).create(create);
      return "CREATE INDEX";
    } else if (statement instanceof Statement.Reindex reindex) {
      new IndexDefinitions(context).reindex(reindex);
      return "REINDEX";
    } else if (statement instanceof Statement.DefineTrigger define) {
      return new TriggerDefinitions(context).run(define.statement());
    } else if (statement instanceof Statement.DefineRoutine define) {
      return new RoutineDefinitions(transaction, types.catalog(), frame).run(define.statement());
    } else if (statement instanceof Statement.DefineType define) {
      return types.run(define.statement());
    } else if (statement instanceof Statement.CreateChannel create) {
      return new ChannelDefinitions(transaction, context.frame().actor())
          .create(create, create.table() == null ? null : context.table(create.table()));
    } else if (statement instanceof Statement.AlterChannel alter) {
      return new ChannelDefinitions(transaction, context.frame().actor()).alter(alter);
    } else if (statement instanceof Statement.DropChannels drop) {
      return new ChannelDefinitions(transaction, context.frame().actor()).drop(drop);
    }
    return new ChannelDefinitions(transaction, context.frame().actor())
        .drop((Statement.DropSubscription) statement);
  }

  /** Creates a table of bare columns. Nothing if there is one and the statement allows for that. */
  public Optional<Table> createTable(NewRelation relation, List<Column<?>> columns) {
    return new TableCreation(context, relation)
        .create(Expressions.map(columns, context.types()::held));
  }
}
