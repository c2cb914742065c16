package dev.belfry.sql.api;

import static java.time.ZoneOffset.UTC;
import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.SqlState;
import dev.belfry.slots.extension.LeaseCount;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.extension.InstalledExtensions;
import dev.belfry.sql.planner.bind.Binder;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.syntax.TypeName;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes a column's values of their texts, for the Java API. A column of a type that only SQL knows,
 * such as {@code jsonb}, takes nothing else. Thread-safe, and usable after its transaction has
 * ended.
 *
 * @param <T> the class of the values
 */
public final class ColumnParser<T> {
  private static final TextContext IN_UTC = TextContext.in(UTC);

  private final Column<T> column;
  private final SqlType type;
  private final List<LeaseCount> leases;

  private ColumnParser(Column<T> column, StatementCatalog catalog) {
    this.column = column;
    this.type = catalog.typeOf(column);
    this.leases = catalog.dependencies().leases();
  }

  /** A parser for a column's type as the transaction sees that. */
  public static <T> ColumnParser<T> of(ReadTransaction transaction, Column<T> column) {
    return withCatalog(transaction, catalog -> new ColumnParser<>(column, catalog));
  }

  /** A column of a type as SQL spells it, such as {@code varchar(8)[]}. */
  public static Column<?> column(ReadTransaction transaction, String name, String type) {
    return withCatalog(
        transaction,
        catalog ->
            new Binder(catalog, List.of(), IN_UTC, bytes -> {}).column(name, TypeName.parse(type)));
  }

  /**
   * The value to store, fitted to the column as INSERT would. A time without a zone is in UTC.
   * Fails as SQL would for a bad text, and with {@link SqlState#UNKNOWN_OBJECT} or
   * {@link SqlState#PLUGIN_UNAVAILABLE} if the type's bundle is absent or has left.
   */
  public T parse(String text) {
    return leased(() -> type.toStored(type.parse(text, type.modifierOf(column), IN_UTC), column));
  }

  /** The value to compare the column with, which is not rounded or cut to fit. */
  public T parseOperand(String text) {
    return leased(() -> type.toEngine(type.parse(text, IN_UTC), column));
  }

  @SuppressWarnings("unchecked") // the type gives the engine values of the column's class
  private T leased(Supplier<@Nullable Object> work) {
    if (!LeaseCount.tryAcquireAll(leases)) {
      throw new BelfryException(
          SqlState.PLUGIN_UNAVAILABLE,
          "the bundle of type " + column.typeName() + " has left. Make a new parser.");
    }
    try {
      return (T) requireNonNull(work.get());
    } finally {
      LeaseCount.releaseAll(leases);
    }
  }

  private static <R> R withCatalog(
      ReadTransaction transaction, Function<StatementCatalog, R> work) {
    return requireNonNull(InstalledExtensions.withCatalog(() -> transaction, true, work));
  }
}
