package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.SortKey;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.TypeDefinition;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bind.Binder;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.Names;
import dev.belfry.sql.syntax.Query.Order;
import dev.belfry.sql.syntax.Statement;
import dev.belfry.sql.syntax.Statement.ColumnSpec;
import dev.belfry.sql.syntax.Statement.KeySpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Runs the statements that change tables, indexes and channels. */
public final class Definitions {
  private final WriteTransaction transaction;
  private final Binder binder;
  private final Frame frame;
  private final TypeDefinitions types;

  public Definitions(WriteTransaction transaction, StatementCatalog catalog, Frame frame) {
    this.transaction = transaction;
    this.binder = new Binder(catalog, List.of(), frame, frame::reserve);
    this.frame = frame;
    this.types = new TypeDefinitions(transaction, catalog, frame);
  }

  /** Returns the command tag. */
  public String run(Statement.Definition statement) {
    if (statement instanceof Statement.CreateTable create) {
      createTable(create);
      return "CREATE TABLE";
    } else if (statement instanceof Statement.CreateIndex create) {
      createIndex(create);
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
    create.columns().forEach(spec -> builder.columns(column(spec)));
    List<KeySpec> primary = create.keys().stream().filter(KeySpec::primary).toList();
    if (primary.size() > 1) {
      throw SqlError.BAD_DEFINITION.because(
          "table " + quote(create.name()) + " has two primary keys");
    }
    primary.forEach(key -> builder.primaryKey(columnsOf(builder.build(), key.columns())));
    Table table = builder.build();
    boolean isNew = created(() -> transaction.create(table), create.ifAbsent());
    if (isNew) {
      create.keys().stream().filter(key -> !key.primary()).forEach(key -> addUnique(table, key));
    }
    return isNew;
  }

  private void createIndex(Statement.CreateIndex create) {
    Table table = table(create.table());
    List<String> names = create.keys().stream()
        .map(key -> ((Expression.Name) key.expression()).column())
        .toList();
    String name = create.name();
    Index.Builder index = Index.builder(name == null ? freeName(table, names, "idx") : name, table);
    for (int i = 0; i < names.size(); i++) {
      index.key(sortKey(table.column(names.get(i)), create.keys().get(i)));
    }
    columnsOf(table, create.included()).forEach(index::include);
    Index built = (create.unique() ? index.unique() : index).build();
    created(() -> transaction.create(built), create.ifAbsent());
  }

  private void addToTable(Statement.AddToTable add) {
    Table table = table(add.name());
    List<KeySpec> keys = new ArrayList<>();
    for (Statement.Addition addition : add.additions()) {
      boolean skipped = false;
      for (ColumnSpec spec : addition.columns()) {
        skipped = addition.ifAbsent() && table.findColumn(spec.name()).isPresent();
        table = skipped
            ? table
            : transaction.addColumn(table, column(spec), frame.now().atZone(frame.zone()));
      }
      keys.addAll(skipped ? List.of() : addition.keys());
    }
    for (KeySpec key : keys) {
      if (key.primary()) {
        table = transaction.addPrimaryKey(table, columnsOf(table, key.columns()));
      } else {
        addUnique(table, key);
      }
    }
  }

  private void addUnique(Table table, KeySpec key) {
    String name = key.name();
    Index.Builder index = Index.builder(
            name == null ? freeName(table, key.columns(), "key") : name, table)
        .unique();
    columnsOf(table, key.columns()).forEach(column -> index.key(column.asc()));
    transaction.create(index.build());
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

  private Column<?> column(ColumnSpec spec) {
    Column<?> column = types.column(spec.name(), spec.type());
    Expression written = spec.defaultValue();
    if (spec.serial()) {
      column = column.serial();
    } else if (written != null) {
      column = withDefault(column, written);
    }
    return spec.notNull() ? column.notNull() : column;
  }

  private <T> Column<T> withDefault(Column<T> column, Expression written) {
    if (written instanceof Expression.Call call && isCurrentTime(call, column)) {
      return column.withDefaultNow();
    }
    BoundExpression value = binder.valueFor(column, written);
    if (!Expressions.isConstant(value)) {
      throw SqlError.NOT_SUPPORTED.because(
          "a default other than a constant or now() is not supported");
    }
    Object constant = ExpressionCompiler.WITHOUT_ROW.compile(value).evaluate(frame);
    Object stored = value.type().toStored(constant, column);
    return stored == null ? column : column.withDefault(column.fit(stored));
  }

  /** A column gets the current time in its own type, which a coarser function would not give. */
  private static boolean isCurrentTime(Expression.Call call, Column<?> column) {
    Set<Type> served = switch (call.function()) {
      case "now", "current_timestamp", "transaction_timestamp" ->
        Set.of(Type.DATE, Type.TIMESTAMP, Type.TIMESTAMPTZ);
      case "localtimestamp" -> Set.of(Type.DATE, Type.TIMESTAMP);
      case "current_date" -> Set.of(Type.DATE);
      default -> Set.of();
    };
    return served.contains(column.type()) && call.parts().isEmpty();
  }

  private static boolean created(Runnable creation, boolean ifAbsent) {
    try {
      creation.run();
      return true;
    } catch (BelfryException e) {
      if (!ifAbsent || !e.code().equals(SqlState.DUPLICATE_TABLE)) {
        throw e;
      }
      return false;
    }
  }

  /** PostgreSQL's name for an index, such as {@code orders_region_key}, numbered if it is taken. */
  private String freeName(Table table, List<String> columns, String suffix) {
    String stem = table.name() + "_" + String.join("_", columns);
    for (int number = 0; ; number++) {
      String ending = "_" + suffix + (number == 0 ? "" : number);
      String name = Names.truncated(ending + stem).substring(ending.length()) + ending;
      if (transaction.findTable(name).isEmpty() && transaction.findIndex(name).isEmpty()) {
        return name;
      }
    }
  }

  private Table table(String name) {
    return transaction.table(name);
  }

  private static List<Column<?>> columnsOf(Table table, List<String> names) {
    List<Column<?>> columns = new ArrayList<>();
    names.forEach(name -> columns.add(table.column(name)));
    return columns;
  }

  private static SortKey sortKey(Column<?> column, Order order) {
    SortKey key = order.descending() ? column.desc() : column.asc();
    return order.nullsFirst() ? key.nullsFirst() : key.nullsLast();
  }
}
