package dev.belfry.sql.plan;

import dev.belfry.sql.expression.Frame;
import dev.belfry.sql.expression.TableScope;
import java.util.List;

/** The rows of FROM that pass WHERE. */
interface Source {
  /**
   * What a query would like of its source.
   *
   * @param order the order wanted, if it is one of plain columns
   * @param rows how many it expects to read, if they come in that order
   * @param wholeRows whether they must be the table's own {@link TableRow}s
   */
  record Wish(List<ColumnOrder> order, long rows, boolean wholeRows) {
    static final Wish ALL = new Wish(List.of(), Long.MAX_VALUE, false);
  }

  record ColumnOrder(int position, boolean descending, boolean nullsFirst) {}

  /** One way to read the rows, chosen for one run. */
  interface Access {
    /** Whether they come in the order that was wished for. */
    boolean isOrdered();

    Rows open();

    List<String> explain(boolean analyze);
  }

  TableScope scope();

  /** Whether it gives at most one row, at once. */
  boolean isSingleRow();

  Access access(Frame frame, Wish wish);
}
