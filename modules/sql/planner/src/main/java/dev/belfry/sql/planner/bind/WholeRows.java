package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.type.Types.BOOL;

import dev.belfry.api.CatalogObject;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.syntax.FromItem;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Binds the name of an item of FROM as a value.
 *
 * <p>Where an outer join has found no row, that value is NULL and not a row of NULLs. A column that
 * is never NULL tells the two apart. An item without such a witness is given one, in a second
 * binding of the statement, which few statements therefore need.
 */
final class WholeRows {
  /**
   * What a range knows of its rows as wholes.
   *
   * @param type gives their type, unless that is an anonymous record
   * @param value what stands for them, if a function gives single values
   * @param optional the item, if an outer join may find no row of it
   */
  record Origin(
      @Nullable Function<StatementCatalog, RowType> type,
      @Nullable BoundExpression value,
      @Nullable FromItem optional,
      @Nullable BoundExpression witness,
      @Nullable String qualifiedName) {
    static final Origin PLAIN = new Origin(null, null, null, null, null);

    static Origin of(TableSource source) {
      BoundExpression witness = source.columns().stream()
          .filter(column -> !source.columnOf(column).isNullable())
          .findFirst()
          .orElse(null);
      return new Origin(catalog -> catalog.rowTypeOf(source.table()), null, null, witness, null)
          .named(source.alias(), source.table().name(), source.table().schema());
    }

    static Origin ofView(CatalogObject view, FromItem.TableName written, StatementCatalog names) {
      return new Origin(catalog -> catalog.rowTypeOf(view.oid()), null, null, null, null)
          .named(
              written.alias().name(),
              written.name(),
              names.object(view.schemaOid()).orElseThrow().name());
    }

    /** Unless it has an alias, a relation can be named with its schema. */
    Origin named(String alias, String name, String schema) {
      return new Origin(
          type, value, optional, witness, alias.equals(name) ? schema + "." + name : null);
    }

    /** That of another row of the same relation. */
    Origin renamed(boolean keepsName) {
      return new Origin(type, null, null, null, keepsName ? qualifiedName : null);
    }

    Origin anonymous() {
      return new Origin(null, value, optional, witness, qualifiedName);
    }

    static Origin standingFor(BoundExpression value) {
      return new Origin(null, value, null, null, null);
    }

    static Origin typed(RowType type) {
      return new Origin(catalog -> (RowType) catalog.present(type), null, null, null, null);
    }

    static Origin ofFunction(BoundExpression result) {
      return result.type() instanceof RowType row
          ? new Origin(catalog -> row, null, null, null, null)
          : new Origin(null, result, null, null, null);
    }

    Origin optionalAs(FromItem item) {
      return new Origin(type, value, item, witness, qualifiedName);
    }
  }

  private final StatementCatalog catalog;
  private final IdentityHashMap<FromItem, Range> unwitnessed = new IdentityHashMap<>(0);

  WholeRows(StatementCatalog catalog) {
    this.catalog = catalog;
  }

  BoundExpression of(Range range) {
    Origin origin = range.origin();
    if (origin.value() != null) {
      return origin.value();
    }
    RowType type = origin.type() != null
        ? origin.type().apply(catalog)
        : catalog.record(Expressions.map(
            range.starred(),
            field -> new RowType.Field(field.name(), field.value().type())));
    Construct row =
        new Construct(Form.ROW, type, Expressions.map(range.starred(), Range.Field::value));
    if (origin.optional() == null) {
      return row;
    }
    if (origin.witness() == null) {
      unwitnessed.put(origin.optional(), range);
      return row;
    }
    Construct found = new Construct(Form.IS_NOT_NULL, BOOL, List.of(origin.witness()));
    return new Construct(Form.CASE, type, List.of(found, row, Constant.of(type, null)));
  }

  /** Whether the statement must be bound again. */
  boolean lackWitnesses() {
    return !unwitnessed.isEmpty();
  }

  /** If the first binding found that an item needs a witness, the range that it had then. */
  Optional<Range> needingWitness(FromItem item) {
    return Optional.ofNullable(unwitnessed.get(item));
  }
}
