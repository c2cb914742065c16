package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.StoredExpression;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.executor.expression.ExpressionCompiler;
import dev.belfry.sql.planner.bind.RuleBinder;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.Notice;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.RuleAction;
import dev.belfry.sql.syntax.Statement;
import dev.belfry.sql.syntax.ValueSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives a table's columns their defaults, and the expressions that generate them. */
final class ColumnExpressions {
  private static final String DEFAULT = "a default";
  private static final String GENERATED = "a generated column";

  private final DefinitionContext context;
  private final RuleStore store;

  ColumnExpressions(DefinitionContext context, Table table) {
    this.context = context;
    this.store = new RuleStore(context.transaction(), table);
  }

  /** The column with its default, if the engine can give that: a constant, or the current time. */
  static <T> Optional<Column<T>> withEngineDefault(
      Column<T> column, Expression written, DefinitionContext context) {
    if (written instanceof Expression.Call call && isCurrentTime(call, column)) {
      return Optional.of(column.withDefaultNow());
    }
    BoundExpression value = bindDefault(column, written, context);
    if (!Expressions.isConstant(value)
        || Expressions.contains(
            value, part -> part instanceof Call call && call.routine().stored() != null)) {
      return Optional.empty();
    }
    try {
      Object stored = value
          .type()
          .toStored(
              ExpressionCompiler.WITHOUT_ROW.compile(value).evaluate(context.frame()), column);
      return Optional.of(stored == null ? column : column.withDefault(column.fit(stored)));
    } catch (BelfryException onlyForARowThatNeedsIt) {
      return Optional.empty();
    }
  }

  /**
   * Follows the addition of these columns. With {@code fills}, the rows that exist get their
   * values.
   */
  void define(List<Statement.ColumnSpec> specs, boolean fills) {
    List<Integer> generated = store.numbersOf(specs.stream()
        .filter(spec -> spec.source() != ValueSource.DEFAULT)
        .map(Statement.ColumnSpec::name)
        .toList());
    for (Statement.ColumnSpec spec : specs) {
      Expression written = spec.defaultValue();
      Column<?> column = store.table().column(spec.name());
      if (written != null
          && (spec.source() != ValueSource.DEFAULT
              || withEngineDefault(column, written, context)
                  .filter(served -> !needsRule(
                      served, new DomainColumns(context, store.table()).isDomain(spec.type())))
                  .isEmpty())) {
        StoredExpression value = spec.source() == ValueSource.DEFAULT
            ? storedDefault(column, written)
            : generation(column, written, generated);
        store.compute(column, spec.source(), value);
        if (fills) {
          fill(spec.notNull() ? column.notNull() : column, value);
        }
      }
    }
  }

  void setDefault(String name, @Nullable Expression written) {
    Column<?> column = store.table().column(name);
    if (column.isIdentity() || store.isGenerated(store.numberOf(name))) {
      throw SqlError.SYNTAX.because(
          "column " + quote(name) + " is generated, and so has no default");
    }
    store.computation(column).ifPresent(store::drop);
    Column<?> bare = column.withoutDefault();
    Optional<? extends Column<?>> served = written == null
        ? Optional.of(bare)
        : withEngineDefault(bare, written, context)
            .filter(
                one -> !needsRule(one, new DomainColumns(context, store.table()).hasDomain(name)));
    context
        .transaction()
        .alterColumn(store.table(), name, served.isPresent() ? served.get() : bare);
    if (served.isEmpty()) {
      store.compute(bare, ValueSource.DEFAULT, storedDefault(bare, requireNonNull(written)));
    }
  }

  /** Returns whether the column's values have changed. */
  boolean setExpression(RuleAction.SetExpression action) {
    Column<?> column = store.table().column(action.column());
    Expression written = action.value();
    if (!store.isGenerated(store.numberOf(column.name()))) {
      String message = "column " + quote(column.name()) + " is not generated";
      if (!action.ifExists()) {
        throw SqlError.WRONG_STATE.because(message);
      }
      context.frame().notice(Notice.of(message + ", so nothing is done"));
      return false;
    }
    TableRule rule = store.computation(column).orElseThrow();
    RuleDefinition.Computation old = (RuleDefinition.Computation) rule.definition();
    if (written == null) {
      if (old.source() == ValueSource.VIRTUAL) {
        throw SqlError.NOT_SUPPORTED.because(
            "DROP EXPRESSION is not supported for a virtual column");
      }
      store.drop(rule);
      return false;
    }
    StoredExpression value = generation(column, written, List.of());
    store.replace(rule, new RuleDefinition.Computation(old.column(), old.source(), value, 0));
    fill(column, value);
    return true;
  }

  /** Gives every row's column, which takes this definition, the value of an expression. */
  void fill(Column<?> column, StoredExpression value) {
    Table table = store.table();
    context
        .transaction()
        .retypeColumn(table, column, new RuleExpressions(context, table).compile(column, value));
  }

  private StoredExpression storedDefault(Column<?> column, Expression written) {
    RuleExpressions expressions = new RuleExpressions(context, store.table());
    return expressions.stored(expressions.valueFor(column, written, DEFAULT));
  }

  private StoredExpression generation(
      Column<?> column, Expression written, List<Integer> alsoGenerated) {
    RuleExpressions expressions = RuleExpressions.onRow(context, store.table());
    StoredExpression value = expressions.stored(
        RuleExpressions.immutable(expressions.valueFor(column, written, GENERATED), GENERATED));
    if (value.columns().stream()
        .anyMatch(number -> alsoGenerated.contains(number) || store.isGenerated(number))) {
      throw SqlError.BAD_OBJECT_DEFINITION.because(
          "generated column " + quote(column.name()) + " cannot read a generated column");
    }
    return value;
  }

  /** To the engine, a default of NULL is none, and the domain's would take its place. */
  private static boolean needsRule(Column<?> served, boolean hasDomain) {
    return hasDomain && served.equals(served.withoutDefault());
  }

  private static BoundExpression bindDefault(
      Column<?> column, Expression written, DefinitionContext context) {
    try {
      return RuleBinder.forStoring(context.binder()).valueFor(column, written, DEFAULT);
    } catch (BelfryException e) {
      throw e.code().equals(SqlState.UNKNOWN_COLUMN)
          ? SqlError.NOT_SUPPORTED.because("a default cannot read a column")
          : e;
    }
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
}
