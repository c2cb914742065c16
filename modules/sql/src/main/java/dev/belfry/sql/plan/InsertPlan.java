package dev.belfry.sql.plan;

import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.Loader;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.expression.Binder;
import dev.belfry.sql.expression.Expr;
import dev.belfry.sql.expression.Frame;
import dev.belfry.sql.expression.TableScope;
import dev.belfry.sql.expression.Values;
import dev.belfry.sql.syntax.Statement.Insert;
import dev.belfry.sql.syntax.Statement.OnConflict;
import dev.belfry.sql.syntax.Statement.Select;
import dev.belfry.sql.syntax.Term;
import dev.belfry.sql.type.ResultColumn;
import dev.belfry.sql.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** INSERT. */
final class InsertPlan implements Plan {
  /** A query's rows beyond these are bulk-loaded, which needs little memory but the whole table. */
  private static final int MAX_INSERTED_ROWS = 50_000;

  private static final int MAX_SHORT_ROWS = 16;

  private final Table table;

  /** One for each row of VALUES, or one for all the query's rows. */
  private final List<Assignments> rows = new ArrayList<>();

  private final @Nullable SelectPlan query;
  private final @Nullable ConflictAction onConflict;
  private final Projection returning;
  private final boolean mayLoad;

  InsertPlan(Planner planner, Insert insert) {
    Binder binder = planner.binder;
    List<Index> indexes = planner.use(insert.table().name(), true);
    table = indexes.get(0).table();
    int[] positions = Assignments.positionsOf(table, insert.columns(), Failure.DUPLICATE_COLUMN);
    Select select = insert.query();
    query = select == null ? null : new SelectPlan(planner, select, typesAt(positions));
    if (query != null) {
      checkWidth(query.columns().size(), positions, insert);
      List<@Nullable Expr> selected = new ArrayList<>();
      query.columns().forEach(column -> selected.add(Expr.column(column.type(), selected.size())));
      rows.add(new Assignments(table, positions, selected));
    }
    for (List<Term> terms : insert.values()) {
      if (terms.size() != insert.values().get(0).size()) {
        throw Failure.SYNTAX.because("the rows of VALUES have different lengths");
      }
      checkWidth(terms.size(), positions, insert);
      rows.add(Assignments.of(binder, table, positions, terms, TableScope.empty()));
    }
    TableScope scope = new TableScope(insert.table().alias(), table.columns());
    OnConflict conflict = insert.onConflict();
    onConflict = conflict == null ? null : new ConflictAction(binder, conflict, indexes, scope);
    returning = Projection.returning(binder, insert.returning(), scope);
    // While a load runs, nothing else may call the transaction.
    mayLoad = query != null
        && !query.writes()
        && onConflict == null
        && returning.columns.isEmpty()
        && !binder.callsNotify();
  }

  @Override
  public List<ResultColumn> columns() {
    return returning.columns;
  }

  @Override
  public boolean writes() {
    return true;
  }

  @Override
  public boolean isShort() {
    return query == null && rows.size() <= MAX_SHORT_ROWS;
  }

  @Override
  public Outcome run(Frame frame) {
    WriteTransaction transaction = frame.environment.transaction();
    Written written = new Written(returning, frame);
    Consumer<Row> insert = onConflict == null
        ? row -> written.add(transaction.insert(row))
        : onConflict.inserter(frame, written);
    if (query == null) {
      rows.forEach(values -> insert.accept(values.applyTo(newRow(frame), frame)));
      return written.outcome("INSERT 0");
    }
    try (Rows selected = query.run(frame).rows()) {
      for (Values row = selected.next(); row != null; row = selected.next()) {
        insert.accept(rowFrom(row, frame));
        if (mayLoad && written.count() == MAX_INSERTED_ROWS) {
          written.addLoaded(loadRest(selected, frame));
          break;
        }
      }
    }
    return written.outcome("INSERT 0");
  }

  @Override
  public List<String> explain(Frame frame, boolean analyze) {
    return ExplainPlan.above(
        "Insert on " + table.name(),
        query == null ? List.of("Values") : query.explain(frame, analyze));
  }

  private long loadRest(Rows selected, Frame frame) {
    try (Loader loader = frame.environment.transaction().load(table)) {
      for (Values row = selected.next(); row != null; row = selected.next()) {
        loader.add(rowFrom(row, frame));
      }
      return loader.finish();
    }
  }

  private Row.Builder newRow(Frame frame) {
    frame.releaseComputed();
    Row.Builder row = table.row();
    for (int position = 0; position < table.columns().size(); position++) {
      Column<?> column = table.columns().get(position);
      if (column.defaultsToNow()) {
        row.set(position, frame.environment.now(column));
      }
    }
    return row;
  }

  private Row rowFrom(Values selected, Frame frame) {
    return rows.get(0).applyTo(newRow(frame), frame.at(selected));
  }

  private List<SqlType> typesAt(int[] positions) {
    return Arrays.stream(positions)
        .mapToObj(at -> SqlType.of(table.columns().get(at)))
        .toList();
  }

  private static void checkWidth(int values, int[] positions, Insert insert) {
    if (values > positions.length || values < insert.columns().size()) {
      throw Failure.SYNTAX.because(
          "INSERT has %d values for %d columns".formatted(values, positions.length));
    }
  }
}
