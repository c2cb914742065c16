package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.BOOL;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.Savepoint;
import dev.belfry.api.SortKey;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.StoredExpression;
import dev.belfry.sql.executor.rules.DeferredRules;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.Notice;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.StoredType;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.QualifiedName;
import dev.belfry.sql.syntax.Query;
import dev.belfry.sql.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs CREATE INDEX and REINDEX. */
final class IndexDefinitions {
  private static final String KEY = "an index's expression";
  private static final String CONDITION = "an index's condition";
  private static final Set<Type> OF_ANY_LENGTH =
      Set.of(Type.TEXT, Type.BYTEA, Type.NUMERIC, Type.CUSTOM);

  private final DefinitionContext context;

  IndexDefinitions(DefinitionContext context) {
    this.context = context;
  }

  void create(Statement.CreateIndex create) {
    Table table = context.table(create.table());
    create(create, table);
    long oid = context.transaction().oidOf(table);
    if (create.only()) {
      new Partitions(context).checkKeys(oid);
    } else {
      new Partitions(context).propagate(oid);
    }
  }

  /** Returns nothing if the name is taken and the statement allows for that. */
  Optional<Index> create(Statement.CreateIndex create, Table table) {
    DeferredRules.checkNoneOf(table, context.transaction());
    String name =
        create.name() == null ? context.freeName(table, namesFor(create), "idx") : create.name();
    Savepoint before = context.transaction().savepoint();
    RuleStore store = new RuleStore(context.transaction(), table);
    boolean isNew = DefinitionContext.created(() -> build(create, name, store), create.ifAbsent());
    if (!isNew) {
      before.rollback();
      context
          .frame()
          .notice(Notice.of("relation " + quote(name) + " already exists, so nothing is done"));
    }
    before.release();
    return isNew ? store.index(name) : Optional.empty();
  }

  /** Belfry's trees do not swell or decay, so there is nothing to rebuild. */
  void reindex(Statement.Reindex reindex) {
    QualifiedName name = reindex.name();
    if (name != null && reindex.kind().equals("table")) {
      var unused = context.table(name);
    } else if (name != null && reindex.kind().equals("schema")) {
      var unused = context.catalog().schemas(name.name());
    } else if (name != null
        && reindex.kind().equals("index")
        && context.catalog().schemas(name.schema()).stream()
            .allMatch(schema -> context
                .transaction()
                .findObjects(CatalogObject.INDEX, schema, name.name())
                .isEmpty())) {
      throw SqlError.UNKNOWN_TABLE.because("there is no index " + quote(name.name()));
    }
  }

  private void build(Statement.CreateIndex create, String name, RuleStore store) {
    context
        .transaction()
        .create(Index.builder(name, store.table())
            .withoutRows()
            .build()); // claims the name and the table
    RuleExpressions expressions = RuleExpressions.onRow(context, store.table());
    List<BoundExpression> keys = Expressions.map(
        create.keys(),
        key -> RuleExpressions.immutable(expressions.value(key.order().expression(), KEY), KEY));
    StoredExpression condition = create.condition() == null
        ? null
        : expressions.stored(RuleExpressions.immutable(
            expressions.condition(create.condition(), CONDITION), CONDITION));
    List<StoredExpression> stored = Expressions.map(keys, expressions::stored);
    boolean isBtree = create.method().equals("btree");
    if (create.unique() && !isBtree) {
      throw SqlError.NOT_SUPPORTED.because(
          "an index USING " + create.method() + " cannot be unique");
    }
    boolean isTree = isBtree
        || (create.method().matches("hash|brin")
            && keys.stream().allMatch(IndexDefinitions::isShort));
    if (isTree) {
      context.transaction().drop(store.index(name).orElseThrow());
      context.transaction().create(tree(create, name, keys, stored, condition, store));
    }
    if (!isBtree) {
      context
          .frame()
          .notice(Notice.of("Belfry has no " + create.method() + " indexes, so " + quote(name)
              + (isTree ? " is a B-tree" : " holds nothing, and queries read the table instead")));
    }
    List<String> classes =
        Expressions.map(create.keys(), key -> requireNonNullElse(key.operatorClass(), ""));
    if (!isBtree || classes.stream().anyMatch(one -> !one.isEmpty())) {
      context
          .transaction()
          .create(new RuleDefinition.IndexMethod(create.method(), stored, classes, condition)
              .named(store.oidOf(store.index(name).orElseThrow()), "method"));
    }
  }

  private Index tree(
      Statement.CreateIndex create,
      String name,
      List<BoundExpression> keys,
      List<StoredExpression> stored,
      @Nullable StoredExpression condition,
      RuleStore store) {
    HiddenColumns hidden = new HiddenColumns(context, store);
    String flag = condition == null ? null : hidden.holding(condition, BOOL, null);
    List<String> columns = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      columns.add(
          keys.get(i) instanceof Variable plain
              ? plain.name()
              : hidden.holding(stored.get(i), keys.get(i).type(), flag));
    }

    Table table = store.table();
    Index.Builder index = Index.builder(name, table);
    for (int i = 0; i < columns.size(); i++) {
      index.key(sortKey(table.column(columns.get(i)), create.keys().get(i).order()));
    }
    DefinitionContext.columnsOf(table, create.included()).forEach(index::include);
    if (flag != null) {
      index
          .where(table.column(flag))
          .include(table.column(flag)); // so that a scan can test it without the table
    }
    if (create.nullsNotDistinct()) {
      index.nullsEqual();
    }
    return (create.unique() ? index.unique() : index).build();
  }

  private static boolean isShort(BoundExpression key) {
    return key.type() instanceof StoredType
        && !OF_ANY_LENGTH.contains(key.type().column("key", SqlType.NO_MODIFIER).type());
  }

  /** What the keys contribute to a name that is made up. */
  private static List<String> namesFor(Statement.CreateIndex create) {
    List<String> names = new ArrayList<>();
    for (String stem : Expressions.concat(
        Expressions.map(create.keys(), key -> nameOf(key.order().expression())),
        create.included())) {
      String name = stem;
      for (int number = 1; names.contains(name); number++) {
        name = stem + number;
      }
      names.add(name);
    }
    return names;
  }

  private static String nameOf(Expression key) {
    if (key instanceof Expression.Name column) {
      return column.column();
    }
    return key instanceof Expression.Call call ? call.function() : "expr";
  }

  private static SortKey sortKey(Column<?> column, Query.Order order) {
    SortKey key = order.descending() ? column.desc() : column.asc();
    return order.nullsFirst() ? key.nullsFirst() : key.nullsLast();
  }
}
