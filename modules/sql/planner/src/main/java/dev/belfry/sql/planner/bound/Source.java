package dev.belfry.sql.planner.bound;

import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.spi.SystemRelation;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.JoinKind;
import dev.belfry.sql.syntax.SetOperator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What FROM reads. */
public sealed interface Source {
  /** Its variables. */
  List<Variable> columns();

  /** It and whatever it joins, but not what a subquery reads. */
  default Stream<Source> flatten() {
    return Stream.of(this);
  }

  /**
   * One use of a table.
   *
   * @param indexes the primary one first
   * @param row stands for the stored row itself, by which it is locked or changed. The ids of the
   *     columns follow its own, and then those of the hidden ones.
   * @param view present if the table only stands for a view
   * @param computed the expressions that hidden columns hold
   */
  record TableSource(
      String alias,
      List<Index> indexes,
      Variable row,
      List<Variable> columns,
      List<Variable> hidden,
      List<Output> computed,
      @Nullable InsteadOf view)
      implements Source {
    public Table table() {
      return indexes.get(0).table();
    }

    /** The position in the table of one of its columns; negative for any other variable. */
    public int positionOf(Variable variable) {
      int position = variable.id() - row.id() - 1;
      return position < columns.size() + hidden.size() ? position : -1;
    }

    public Column<?> columnOf(Variable variable) {
      return table().allColumns().get(positionOf(variable));
    }

    /** Its columns and the hidden ones, by their positions. */
    public List<Variable> allColumns() {
      return hidden.isEmpty() ? columns : Expressions.concat(columns, hidden);
    }

    /**
     * Whether the engine compares a column's values as SQL does when it takes them for a type. The
     * keys of custom values are in order only as far as an index could hold them.
     */
    public boolean engineCompares(Variable variable, SqlType as, boolean needsOrder) {
      Column<?> column = columnOf(variable);
      return column.type() != Type.CUSTOM
          || (column.isOrdered()
              && as.base() == variable.type().base()
              && (!needsOrder
                  || indexes.stream()
                      .filter(index -> !index.isPartial())
                      .flatMap(index -> index.keys().stream())
                      .anyMatch(key -> key.column().name().equals(column.name()))));
    }

    public Variable variableOf(Column<?> column) {
      return allColumns().get(table().position(column));
    }

    /** Its columns and its row. */
    public List<Variable> variables() {
      return Expressions.concat(columns, List.of(row));
    }
  }

  /** A view that its triggers write, and the query of its rows. */
  record InsteadOf(long viewOid, Select rows) {}

  record SystemSource(String alias, SystemRelation relation, List<Variable> columns)
      implements Source {}

  /**
   * The rows of some functions side by side, and perhaps their numbers.
   *
   * @param named the columns as a query sees them, of which those of a row are its fields
   */
  record FunctionSource(
      String alias,
      List<SetCall> calls,
      @Nullable Variable ordinality,
      Map<BoundExpression, String> named)
      implements Source {
    /** One in a plan, whose columns no query names. */
    public FunctionSource(String alias, List<SetCall> calls, @Nullable Variable ordinality) {
      this(alias, calls, ordinality, Map.of());
    }

    @Override
    public List<Variable> columns() {
      return Stream.concat(
              calls.stream().flatMap(call -> call.columns().stream()),
              Stream.ofNullable(ordinality))
          .toList();
    }
  }

  /** A call that gives rows. Any other expression gives one row. */
  record SetCall(BoundExpression call, List<Variable> columns) {}

  record QuerySource(String alias, Select query, List<Variable> columns) implements Source {}

  record ValuesSource(List<List<BoundExpression>> rows, List<Variable> columns) implements Source {}

  /** The outputs of its operands have its columns' types. */
  record SetSource(SetOperator operator, boolean all, List<Select> operands, List<Variable> columns)
      implements Source {}

  /**
   * The rows of a name of WITH.
   *
   * @param isRecursive whether it stands in that name's own query, and so gives the newest rows
   */
  record CteSource(String alias, int cteId, boolean isRecursive, List<Variable> columns)
      implements Source {
    /** The ids of a trigger's transition tables, which no statement defines. */
    public static final int OLD_TABLE = Integer.MAX_VALUE - 1;

    public static final int NEW_TABLE = Integer.MAX_VALUE;
  }

  /** A column of USING, as each side has it and as the join does. */
  record SharedColumn(
      String name, BoundExpression left, BoundExpression right, BoundExpression merged) {}

  /**
   * Two sources side by side.
   *
   * @param shared the columns of USING, which {@code condition} compares; null for a list's comma
   */
  record JoinSource(
      JoinKind kind,
      Source left,
      Source right,
      @Nullable BoundExpression condition,
      @Nullable List<SharedColumn> shared)
      implements Source {
    public static JoinSource listing(Source left, Source right) {
      return new JoinSource(JoinKind.INNER, left, right, null, null);
    }

    @Override
    public List<Variable> columns() {
      return Expressions.concat(left.columns(), right.columns());
    }

    @Override
    public Stream<Source> flatten() {
      return Stream.concat(Stream.of(this), Stream.concat(left.flatten(), right.flatten()));
    }
  }

  /** A source that reads values of those before it. */
  record LateralSource(Source source, List<Correlation> correlations) implements Source {
    @Override
    public List<Variable> columns() {
      return source.columns();
    }

    @Override
    public Stream<Source> flatten() {
      return source.flatten();
    }
  }
}
