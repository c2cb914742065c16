package dev.belfry.sql.executor.definition;

import dev.belfry.api.Column;
import dev.belfry.api.Cursor;
import dev.belfry.api.Scan;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.DomainType;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.executor.expression.DomainChecks;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Statement;
import dev.belfry.sql.syntax.TypeName;
import dev.belfry.sql.syntax.TypeReference;
import java.util.stream.Stream;

/**
 * Notes which of a table's columns are declared with domains. To the engine they have the base
 * types.
 */
final class DomainColumns {
  private final DefinitionContext context;
  private final RuleStore store;

  DomainColumns(DefinitionContext context, Table table) {
    this.context = context;
    this.store = new RuleStore(context.transaction(), table);
  }

  /**
   * Has a column be of the domain that a type names, or else of none. Fails unless the rows suit
   * that.
   */
  void declare(String column, TypeName written) {
    int number = store.numberOf(column);
    forget(number);
    SqlType type = declared(written);
    if (DomainType.in(type).isPresent()) {
      RuleDefinition.OfDomain rule = new RuleDefinition.OfDomain(number, type.oid());
      store.add(number + " domain", rule);
      checkRows(rule);
    }
  }

  /** Gives the rows that exist the default of a new column's domain. */
  void fill(Statement.ColumnSpec spec) {
    if (spec.defaultValue() == null && declared(spec.type()) instanceof DomainType domain) {
      Column<?> column = store.table().column(spec.name());
      domain
          .defaultValue()
          .ifPresent(value -> new ColumnExpressions(context, store.table()).fill(column, value));
    }
  }

  boolean isDomain(TypeName written) {
    return declared(written) instanceof DomainType;
  }

  boolean hasDomain(String column) {
    return declarationsOf(store.numberOf(column)).findAny().isPresent();
  }

  void forget(int number) {
    declarationsOf(number).forEach(store::drop);
  }

  private Stream<TableRule> declarationsOf(int number) {
    return store.all().stream()
        .filter(rule ->
            rule.definition() instanceof RuleDefinition.OfDomain one && one.column() == number);
  }

  void checkRows(RuleDefinition.OfDomain rule) {
    DefinitionContext current = context.anew();
    Table table = store.table();
    Column<?> column = table.numbered(rule.column()).orElseThrow();
    SqlType type = current.catalog().typeOf(column);
    DomainChecks checks =
        DomainChecks.of(current.catalog().type(rule.typeOid()).orElseThrow(), current.binder());
    try (Cursor rows =
        context.transaction().unchecked().scanNewest(Scan.of(table).select(column))) {
      while (rows.next()) {
        checks.check(type.fromEngine(rows.get(0)), context.frame());
      }
    }
  }

  private SqlType declared(TypeName written) {
    return context
        .binder()
        .declaredType(new TypeReference(written, null, false))
        .type();
  }
}
