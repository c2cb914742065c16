package dev.belfry.sql.expression;

import static dev.belfry.sql.error.Failure.quote;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.syntax.Term;
import dev.belfry.sql.type.SqlType;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a statement's one table. It notes which are read, so that a scan can cover them.
 */
public final class TableScope implements Scope {
  private static final String EXCLUDED = "excluded";

  private final String alias;
  private final List<Column<?>> columns;
  private final boolean hasExcluded;
  private final BitSet used = new BitSet();

  public TableScope(String alias, List<Column<?>> columns) {
    this(alias, columns, false);
  }

  private TableScope(String alias, List<Column<?>> columns, boolean hasExcluded) {
    this.alias = alias;
    this.columns = columns;
    this.hasExcluded = hasExcluded;
  }

  /** For expressions that can name no column. */
  public static TableScope empty() {
    return new TableScope("", List.of());
  }

  /** Also has the row that an upsert proposed, at the positions after the table's own. */
  public TableScope withExcluded() {
    return new TableScope(alias, columns, true);
  }

  public List<Column<?>> columns() {
    return columns;
  }

  /** The positions of the columns that have been named so far. */
  public int[] usedPositions() {
    return used.stream().toArray();
  }

  /** The position of the column that an unqualified name means, or -1. */
  public int find(String name) {
    for (int position = 0; position < columns.size(); position++) {
      if (columns.get(position).name().equals(name)) {
        return position;
      }
    }
    return -1;
  }

  /** The names that {@code *} or {@code table.*} stands for. */
  public List<Term.Name> expand(@Nullable String table) {
    if (alias.isEmpty() && table == null) {
      throw Failure.SYNTAX.because("* needs a table in FROM");
    }
    checkTable(table);
    return columns.stream().map(column -> new Term.Name(alias, column.name())).toList();
  }

  @Override
  public Expr column(Term.Name name) {
    boolean excluded = hasExcluded && EXCLUDED.equals(name.table());
    if (!excluded) {
      checkTable(name.table());
    }
    int position = find(name.column());
    if (position < 0) {
      throw unknown(name.column());
    }
    if (hasExcluded && name.table() == null) {
      throw Failure.AMBIGUOUS_COLUMN.because("column %s is ambiguous; put %s or %s before it"
          .formatted(quote(name.column()), alias, EXCLUDED));
    }
    used.set(position);
    return Expr.column(
        SqlType.of(columns.get(position)), excluded ? columns.size() + position : position);
  }

  public static BelfryException unknown(String column) {
    return Failure.UNKNOWN_COLUMN.because("there is no column " + quote(column));
  }

  private void checkTable(@Nullable String table) {
    if (table != null && !table.equals(alias)) {
      throw Failure.UNKNOWN_TABLE.because("the statement has no table " + quote(table));
    }
  }
}
