package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.type.Types.TEXT;
import static dev.belfry.sql.syntax.Names.spelled;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.belfry.api.Column;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.DomainType;
import dev.belfry.sql.catalog.FixedNames;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.StoredExpression;
import dev.belfry.sql.catalog.StoredRoutine;
import dev.belfry.sql.executor.rules.RowFormula;
import dev.belfry.sql.planner.bind.Binder;
import dev.belfry.sql.planner.bind.DomainBinder;
import dev.belfry.sql.planner.bind.RuleBinder;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Cast;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.DomainValue;
import dev.belfry.sql.planner.bound.ExpressionPrinter;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Expression;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Checks the expressions of one table's rules, and puts them in the form that the catalog keeps.
 */
final class RuleExpressions {
  private final DefinitionContext context;
  private final @Nullable Table table;
  private final RowType rowType;
  private final StatementCatalog catalog;
  private final Binder binder;
  private final RuleBinder rules;
  private final List<RuleBinder.RowVariables> rows = new ArrayList<>();

  /** With no row that an expression could read. */
  RuleExpressions(DefinitionContext context, Table table) {
    this(context, table, catalog -> catalog.rowTypeOf(table));
  }

  private RuleExpressions(
      DefinitionContext context, @Nullable Table table, Function<StatementCatalog, RowType> type) {
    this.catalog = context.catalog().anew();
    this.context = context;
    this.table = table;
    this.rowType = type.apply(catalog);
    this.binder = new Binder(catalog, List.of(), context.frame(), context.frame()::reserve);
    this.rules = RuleBinder.forStoring(
        new Binder(catalog, List.of(), context.frame(), context.frame()::reserve));
  }

  static RuleExpressions onRow(DefinitionContext context, Table table) {
    return new RuleExpressions(context, table)
        .reading(List.of(table.name()), UnaryOperator.identity());
  }

  /** For the conditions of a domain. */
  static RuleExpressions onValue(DefinitionContext context, DomainType domain) {
    return new RuleExpressions(context, null, catalog ->
            (RowType) catalog.present(DomainBinder.rowOf(domain, catalog)))
        .reading(List.of(""), UnaryOperator.identity());
  }

  /** For what belongs to no table. */
  static RuleExpressions withoutRow(DefinitionContext context) {
    return new RuleExpressions(context, null, catalog -> catalog.record(List.of()));
  }

  /** Lets the expressions read the table's row, or the old and the new. */
  RuleExpressions reading(List<String> aliases, UnaryOperator<String> writtenName) {
    aliases.forEach(alias -> rows.add(rules.declare(alias, rowType, writtenName)));
    return this;
  }

  BoundExpression condition(Expression written, String place) {
    return rules.condition(written, place);
  }

  BoundExpression value(Expression written, String place) {
    return rules.value(written, place);
  }

  BoundExpression valueFor(Column<?> column, Expression written, String place) {
    return rules.valueFor(column, written, place);
  }

  RowFormula compileCondition(StoredExpression stored) {
    return RowFormula.condition(stored, rowType, binder);
  }

  /** What gives a column its value from a row. */
  Function<Row, @Nullable Object> compile(Column<?> column, StoredExpression stored) {
    RowFormula formula = RowFormula.valueFor(column, stored, rowType, binder);
    return row -> formula.stored(column, row, context.frame());
  }

  static BoundExpression immutable(BoundExpression bound, String place) {
    if (Expressions.contains(bound, part -> Expressions.ownVolatility(part) != IMMUTABLE)) {
      throw SqlError.BAD_OBJECT_DEFINITION.because(place + " can call only IMMUTABLE functions");
    }
    return bound;
  }

  /**
   * Whether it reads a column that passes a test, in the row of this place among those declared.
   */
  boolean reads(BoundExpression bound, int row, IntPredicate position) {
    RuleBinder.RowVariables variables = rows.get(row);
    Set<Variable> read = Expressions.variablesOf(bound);
    return IntStream.range(0, variables.columns().size())
        .filter(position)
        .anyMatch(one -> read.contains(variables.whole())
            || read.contains(variables.columns().get(one)));
  }

  StoredExpression stored(BoundExpression written) {
    Set<Long> objects = new LinkedHashSet<>();
    BoundExpression bound = Expressions.replace(written, part -> withOid(part, objects));
    Expressions.forEach(bound, part -> noteObjects(part, objects));
    Set<Variable> read = Expressions.variablesOf(bound);
    Set<Integer> columns = new LinkedHashSet<>();
    ExpressionPrinter printer = new ExpressionPrinter(body -> "");
    printer.qualify(this::schemaOf);
    for (RuleBinder.RowVariables row : rows) {
      if (rows.size() == 1 && read.contains(row.whole())) {
        throw SqlError.NOT_SUPPORTED.because(
            "a whole row is supported only in the condition of a trigger");
      }
      printer.spell(row.whole(), row.alias() + ".*");
      for (Variable column : Sets.intersection(read, Set.copyOf(row.columns()))) {
        columns.add(table == null ? 1 : table.number(row.columns().indexOf(column)));
        printer.spell(column, (rows.size() == 1 ? "" : row.alias() + ".") + spelled(column.name()));
      }
    }
    if (table != null) {
      objects.remove(context.transaction().oidOf(table));
    }
    StoredExpression stored = new StoredExpression(
        printer.print(bound),
        List.copyOf(columns),
        List.copyOf(objects),
        FixedNames.recording(catalog.namespaces().path()));
    // A first binding of the text records what its names mean.
    var unused = new RuleExpressions(
            context,
            table,
            anew -> table == null ? (RowType) anew.present(rowType) : anew.rowTypeOf(table))
        .reading(Lists.transform(rows, RuleBinder.RowVariables::alias), UnaryOperator.identity())
        .bound(stored);
    return stored;
  }

  BoundExpression bound(StoredExpression stored) {
    return binder.storedExpression(stored, written -> value(written, "an expression"));
  }

  /** What must come before a function's name for it to be found; null if nothing need. */
  private @Nullable String schemaOf(Routine function) {
    StoredRoutine stored = function.stored();
    if (stored != null) {
      return context
          .transaction()
          .findObject(stored.object().schemaOid())
          .orElseThrow()
          .name();
    }
    return catalog.routines().functions(null, function.name()).isEmpty() ? Table.PUBLIC : null;
  }

  /** The same expression for the table as it is now. */
  StoredExpression rebound(StoredExpression stored) {
    return stored(bound(stored));
  }

  /**
   * A name such as {@code 'orders_id_seq'::regclass} means what it means now, whatever becomes of
   * it.
   */
  private @Nullable BoundExpression withOid(BoundExpression part, Set<Long> objects) {
    if (part instanceof Cast cast
        && cast.type().namesObjects()
        && cast.operand() instanceof Constant name
        && name.value() instanceof String text) {
      long oid = ((Number) cast.type().parse(text, context.frame())).longValue();
      context.transaction().findObject(oid).ifPresent(object -> objects.add(oid));
      return cast.withOperands(List.of(Constant.of(TEXT, Long.toString(oid))));
    }
    return null;
  }

  private static void noteObjects(BoundExpression part, Set<Long> objects) {
    StoredRoutine routine = part instanceof Call call ? call.routine().stored() : null;
    if (routine != null) {
      objects.add(routine.object().oid());
    }
    SqlType type = part instanceof DomainValue value ? value.declared() : part.type();
    if (!(part instanceof Variable) && type.definingObject() != 0) {
      objects.add(type.definingObject());
    }
  }
}
