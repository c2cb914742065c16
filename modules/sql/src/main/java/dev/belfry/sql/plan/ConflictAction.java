package dev.belfry.sql.plan;

import static dev.belfry.sql.error.Failure.quote;
import static java.util.stream.Collectors.toSet;

import dev.belfry.api.Index;
import dev.belfry.api.Insertion;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.expression.Binder;
import dev.belfry.sql.expression.Expr;
import dev.belfry.sql.expression.Frame;
import dev.belfry.sql.expression.Logic;
import dev.belfry.sql.expression.TableScope;
import dev.belfry.sql.syntax.Statement.OnConflict;
import dev.belfry.sql.syntax.Term;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** ON CONFLICT. */
final class ConflictAction {
  private final Table table;
  private final List<Index> arbiters;

  /** Null for DO NOTHING. */
  private final @Nullable Assignments update;

  private final Expr condition;

  ConflictAction(Binder binder, OnConflict clause, List<Index> indexes, TableScope scope) {
    table = indexes.get(0).table();
    arbiters = arbitersOf(clause, indexes);
    TableScope both = scope.withExcluded();
    update = clause.assignments().isEmpty()
        ? null
        : Assignments.of(binder, table, clause.assignments(), both);
    Term where = Objects.requireNonNullElse(clause.where(), new Term.Truth(true));
    condition = Logic.condition(binder.bind(where, both), "WHERE");
  }

  /** What inserts the rows of one run. */
  Consumer<Row> inserter(Frame frame, Written written) {
    WriteTransaction transaction = frame.environment.transaction();
    Assignments changes = update;
    if (changes == null) {
      return row -> {
        Insertion attempt = transaction.tryInsert(row, arbiters);
        if (attempt.inserted()) {
          written.add(attempt.row());
        }
      };
    }
    Set<Row> ownRows = new HashSet<>();
    return row -> {
      Insertion attempt = transaction.insertOrLock(row, arbiters);
      Row result = attempt.inserted() ? attempt.row() : resolve(attempt, changes, ownRows, frame);
      if (result != null) {
        ownRows.add(result);
        written.add(result);
      }
    };
  }

  private @Nullable Row resolve(
      Insertion attempt, Assignments changes, Set<Row> ownRows, Frame frame) {
    Row existing = attempt.row();
    if (ownRows.contains(existing)) {
      throw Failure.AFFECTED_TWICE.because(
          "ON CONFLICT DO UPDATE would change a row of " + quote(table.name()) + " a second time");
    }
    int width = table.columns().size();
    frame.at(at -> at < width ? existing.get(at) : attempt.proposed().get(at - width));
    if (!condition.isTrue(frame)) {
      return null;
    }
    Row changed = changes.applyTo(existing.toBuilder(), frame);
    return frame.environment.transaction().update(existing, old -> changed).orElseThrow();
  }

  private List<Index> arbitersOf(OnConflict clause, List<Index> indexes) {
    String constraint = clause.constraint();
    if (constraint == null && clause.columns().isEmpty()) {
      return List.of();
    }
    clause.columns().forEach(table::position);
    List<Index> found = indexes.stream()
        .filter(Index::isUnique)
        .filter(index -> constraint == null
            ? keyNames(index).equals(Set.copyOf(clause.columns()))
            : index.name().equals(constraint))
        .toList();
    if (found.isEmpty()) {
      throw (constraint == null ? Failure.BAD_COLUMN_REFERENCE : Failure.UNKNOWN_OBJECT)
          .because("no unique index of " + quote(table.name()) + " matches ON CONFLICT");
    }
    return found;
  }

  private static Set<String> keyNames(Index index) {
    return index.keys().stream().map(key -> key.column().name()).collect(toSet());
  }
}
