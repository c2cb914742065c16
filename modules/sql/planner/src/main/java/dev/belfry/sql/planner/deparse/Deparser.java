package dev.belfry.sql.planner.deparse;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.PrintedSql;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.StoredRoutine;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Cast;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.planner.bound.Source;
import dev.belfry.sql.spi.type.Identifiers;
import dev.belfry.sql.spi.type.ObjectNames;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Prints a stored expression or query.
 *
 * @param catalog says which names need their schemas
 * @param context that of the constants
 */
public record Deparser(StatementCatalog catalog, TextContext context) {
  /** {@code names} has the text of each variable. */
  public PrintedSql expression(BoundExpression expression, Map<Variable, String> names) {
    return both(pretty -> {
      ExpressionDeparser printer = new QueryDeparser(this, pretty, Map.of()).expressions;
      printer.names.putAll(names);
      printer.print(expression);
      return printer.out;
    });
  }

  /** {@code relations} has the table or view that each named source of the query stands for. */
  public PrintedSql query(
      Select query, List<String> columns, Map<Source, CatalogObject> relations) {
    return both(pretty -> {
      QueryDeparser printer = new QueryDeparser(this, pretty, relations);
      printer.query(query, columns);
      return printer.out.add(";");
    });
  }

  /** The value that is given to a column, without the conversions that storing it implies. */
  public static BoundExpression unassigned(BoundExpression value, SqlType type) {
    if (value instanceof Cast cast && cast.type() == type && !type.namesObjects()) {
      BoundExpression operand = cast.operand();
      boolean isImplied = operand.type().base() == type.base()
          || operand.type().category() == type.category()
          || type.category() == SqlType.Category.STRING;
      return isImplied && !(operand instanceof Construct) ? unassigned(operand, type) : value;
    }
    return value instanceof Constant constant
        ? Constant.of(constant.type(), constant.value())
        : value;
  }

  String spelling(SqlType type, int modifier) {
    return context.names().typeName(type.oid(), modifier).orElseGet(() -> type.spelling(modifier));
  }

  String spelling(Routine routine) {
    StoredRoutine stored = routine.stored();
    if (stored != null) {
      return catalog
          .namespaces()
          .spelled(
              stored.object(),
              catalog.routines().functions(null, stored.name()).stream()
                  .anyMatch(one -> one.oid() == routine.oid()));
    }
    boolean isOffPath = catalog.system().extensionToCreateFor(routine).isPresent()
        && !catalog.namespaces().existing().contains(Table.PUBLIC);
    return (isOffPath ? Table.PUBLIC + "." : "") + Identifiers.spelled(routine.name());
  }

  String spelling(CatalogObject relation) {
    return context.names().nameOf(ObjectNames.Kind.RELATION, relation.oid()).orElseThrow();
  }

  private static PrintedSql both(Function<Boolean, Layout> printer) {
    return new PrintedSql(printer.apply(false).toString(), printer.apply(true).toString());
  }
}
