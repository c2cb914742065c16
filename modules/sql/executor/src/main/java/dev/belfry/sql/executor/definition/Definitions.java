package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Index;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.TypeDefinition;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Statement;
import dev.belfry.sql.syntax.Statement.ColumnSpec;
import dev.belfry.sql.syntax.TableElements;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Runs the statements that change tables, indexes and channels. */
public final class Definitions {
  private final WriteTransaction transaction;
  private final DefinitionContext context;
  private final TableRules rules;
  private final Frame frame;
  private final TypeDefinitions types;

  public Definitions(WriteTransaction transaction, StatementCatalog catalog, Frame frame) {
    this.transaction = transaction;
    this.context = new DefinitionContext(transaction, catalog, frame);
    this.rules = new TableRules(context);
    this.frame = frame;
    this.types = new TypeDefinitions(transaction, catalog, frame);
  }

  public String lock(Statement.LockTables lock) {
    lock.tables().forEach(name -> context.transaction().lock(context.table(name), lock.mode().strength, lock.lockWait()));
    return "LOCK TABLE";
  }

  /** Returns the command tag. */
  public String run(Statement.Definition statement) {
    if (statement instanceof Statement.CreateTable create) {
      createTable(create);
      return "CREATE TABLE";
    } else if (statement instanceof Statement.CreateIndex create) {
      new IndexDefinitions(context).create(create);
      return "CREATE INDEX";
    } else if (statement instanceof Statement.AddToTable add) {
      addToTable(add);
      return "ALTER TABLE";
    } else if (statement instanceof Statement.Drop drop) {
      drop.names().stream().distinct().forEach(name -> drop(name, drop));
      return drop.isTable() ? "DROP TABLE" : "DROP INDEX";
    } else if (statement instanceof Statement.DefineRoutine define) {
      return new RoutineDefinitions(transaction, types.catalog(), frame).run(define.statement());
    } else if (statement instanceof Statement.DefineType define) {
      return types.run(define.statement());
    } else if (statement instanceof Statement.CreateChannel create) {
      return new ChannelDefinitions(transaction).create(create);
    } else if (statement instanceof Statement.AlterChannel alter) {
      return new ChannelDefinitions(transaction).alter(alter);
    } else if (statement instanceof Statement.DropChannels drop) {
      return new ChannelDefinitions(transaction).drop(drop);
    } else if (statement instanceof Statement.DropSubscription drop) {
      return new ChannelDefinitions(transaction).drop(drop);
    }
    ((Statement.Truncate) statement).tables().forEach(name -> transaction.truncate(table(name)));
    return "TRUNCATE TABLE";
  }

  /** False if there is such a table and the statement allows for that. */
  public boolean createTable(Statement.CreateTable create) {
    if (!types
        .catalog()
        .objects(TypeDefinition.KIND, CatalogObject.PUBLIC_SCHEMA, create.name())
        .isEmpty()) {
      throw SqlError.DUPLICATE_OBJECT.because("type " + quote(create.name()) + " already exists");
    }
    Table.Builder builder = Table.builder(create.name());
    create.elements().columns().forEach(spec -> builder.columns(rules.column(spec)));
    rules.declareKey(builder, create.elements());
    Table table = builder.build();
    boolean isNew = DefinitionContext.created(() -> transaction.create(table), create.ifAbsent());
    if (isNew) {
      rules.created(table, create.elements());
    }
    return isNew;
  }

  private void addToTable(Statement.AddToTable add) {
    Table table = table(add.name());
    List<TableElements> added = new ArrayList<>();
    for (Statement.Addition addition : add.additions()) {
      boolean skipped = false;
      for (ColumnSpec spec : addition.elements().columns()) {
        skipped = addition.ifAbsent() && table.findColumn(spec.name()).isPresent();
        table = skipped
            ? table
            : transaction.addColumn(table, rules.column(spec), frame.now().atZone(frame.zone()));
      }
      if (!skipped) {
        added.add(addition.elements());
      }
    }
    added.forEach(elements -> rules.added(table(add.name()), elements));
  }

  private void drop(String name, Statement.Drop drop) {
    Table table = transaction.findTable(name).orElse(null);
    Index index = table == null ? transaction.findIndex(name).orElse(null) : null;
    if (drop.isTable() ? index != null : table != null) {
      throw SqlError.WRONG_OBJECT_TYPE.because(
          quote(name) + " is " + (drop.isTable() ? "an index" : "a table"));
    }
    try {
      if (index != null) {
        transaction.drop(index);
      } else if (drop.isTable()) {
        if (drop.cascade()) {
          new ChannelDefinitions(transaction).dropFeedsOf(name);
        }
        transaction.drop(table(name));
      } else {
        throw SqlError.UNKNOWN_OBJECT.because("there is no index " + quote(name));
      }
    } catch (BelfryException e) { // it may also have gone during the wait for its lock
      if (!drop.ifExists()
          || !Set.of(SqlState.UNKNOWN_TABLE, SqlState.UNKNOWN_OBJECT).contains(e.code())) {
        throw e;
      }
    }
  }

  private Table table(String name) {
    return transaction.table(name);
  }

}
