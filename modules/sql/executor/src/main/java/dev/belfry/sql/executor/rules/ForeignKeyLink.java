package dev.belfry.sql.executor.rules;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.collect.Lists;
import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.Cursor;
import dev.belfry.api.LockStrength;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.UncheckedWrites;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.error.SqlError;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A foreign key with both its tables, which a statement locks only once it has a row to check. */
public final class ForeignKeyLink {
  private record CacheKey(CatalogObject key) {}

  final RuleDefinition.ForeignKey definition;
  final KeyColumns child;
  final KeyColumns parent;

  private final String name;
  private final List<KeyConversion> toParent = new ArrayList<>();
  private final List<KeyConversion> toChild = new ArrayList<>();

  /** Whether a child's values are, as they stand, the parent's primary key. */
  private final boolean givesPrimaryKey;

  private ForeignKeyLink(TableRule rule, StatementCatalog catalog) {
    definition = (RuleDefinition.ForeignKey) rule.definition();
    name = rule.name();
    child = new KeyColumns(catalog.table(rule.tableOid(), true), definition.columns(), catalog);
    parent = new KeyColumns(
        catalog.table(definition.parentOid(), true), definition.parentColumns(), catalog);
    for (int i = 0; i < child.positions.length; i++) {
      if (!KeyConversion.exists(child.types.get(i), parent.types.get(i), catalog)) {
        throw SqlError.TYPE_MISMATCH.because(
            "foreign key %s cannot compare column %s of type %s with %s of type %s"
                .formatted(
                    quote(name),
                    quote(child.columns.get(i).name()),
                    child.types.get(i),
                    quote(parent.columns.get(i).name()),
                    parent.types.get(i)));
      }
      toParent.add(new KeyConversion(child.types.get(i), parent.columns.get(i), catalog));
      toChild.add(new KeyConversion(parent.types.get(i), child.columns.get(i), catalog));
    }
    givesPrimaryKey = parent.columns.equals(parent.table.primaryKey())
        && Lists.transform(child.columns, Column::typeName)
            .equals(Lists.transform(parent.columns, Column::typeName));
  }

  /** It lasts as long as the frame. Fails if the columns' types cannot be compared. */
  public static ForeignKeyLink of(TableRule rule, Frame frame) {
    return frame.derived(new CacheKey(rule.object()), catalog -> new ForeignKeyLink(rule, catalog));
  }

  /** Fails unless every row has its parent. The caller has both tables to itself. */
  public void validate(Frame frame) {
    UncheckedWrites engine = frame.transaction().unchecked();
    try (Cursor rows = engine.scanNewest(Scan.of(child.table))) {
      while (rows.next()) {
        Row row = rows.row();
        if (needsParent(row, child.positions, definition)
            && (hasNull(row)
                || engine
                    .scanNewest(parent.having(convert(child.valuesOf(row), toParent, frame)))
                    .toList()
                    .isEmpty())) {
          throw orphan(row, frame);
        }
        frame.checkStatement();
      }
    }
  }

  /** Whether a child can break the key. Under MATCH FULL, one with some NULLs always does. */
  static boolean needsParent(Row row, int[] positions, RuleDefinition.ForeignKey definition) {
    return KeyColumns.nullsIn(row, positions) < (definition.matchesFull() ? positions.length : 1);
  }

  boolean hasNull(Row childRow) {
    return KeyColumns.nullsIn(childRow, child.positions) > 0;
  }

  /** Keeps a child's parent from losing its key. False if there is none. */
  boolean lockParentOf(Row childRow, Frame frame) {
    return lockParent(convert(child.valuesOf(childRow), toParent, frame), frame.transaction());
  }

  /** The same for the row with these values. */
  @SuppressWarnings("NullAway") // a key that needs a parent has no NULL
  boolean lockParent(@Nullable Object[] key, WriteTransaction transaction) {
    while (true) {
      Optional<Row> found = givesPrimaryKey
          ? transaction.get(parent.table, key)
          : transaction.scan(parent.having(key)).toList().stream().findAny();
      if (found.isEmpty()
          || parent
              .lockUnlessChanged(found.get(), LockStrength.KEY_SHARE, transaction)
              .isPresent()) {
        return found.isPresent();
      }
    }
  }

  /** What the children of a row have in their columns. */
  @Nullable
  Object[] childKeyOf(Row parentRow, Frame frame) {
    return convert(parent.valuesOf(parentRow), toChild, frame);
  }

  /** Has a child refer to a row. */
  void refer(Row.Builder childRow, Row parentRow, Frame frame) {
    for (int i = 0; i < child.positions.length; i++) {
      childRow.set(
          child.positions[i], toChild.get(i).stored(parentRow.get(parent.positions[i]), frame));
    }
  }

  BelfryException orphan(Row childRow, Frame frame) {
    String message = "insert or update on table %s violates foreign key constraint %s"
        .formatted(quote(child.table.name()), quote(name));
    return Violations.showing(
        Violations.of(SqlError.FOREIGN_KEY_VIOLATION, message, child.table, name),
        child.table,
        hasNull(childRow)
            ? "Under MATCH FULL, either all of the key's columns are NULL or none is."
            : child.describe(childRow, frame) + " is not present in table "
                + quote(parent.table.name()) + ".",
        frame);
  }

  BelfryException stillReferenced(Row parentRow, SqlError kind, Frame frame) {
    String message = "update or delete on table %s violates foreign key constraint %s on table %s"
        .formatted(quote(parent.table.name()), quote(name), quote(child.table.name()));
    String detail = parent.describe(parentRow, frame) + " is still referenced from table "
        + quote(child.table.name()) + ".";
    return Violations.showing(
        Violations.of(kind, message, child.table, name), parent.table, detail, frame);
  }

  private static @Nullable Object[] convert(
      @Nullable Object[] values, List<KeyConversion> conversions, Frame frame) {
    Arrays.setAll(values, i -> conversions.get(i).operand(values[i], frame));
    return values;
  }
}
