package dev.belfry.sql.pgcatalog.relation;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.belfry.sql.catalog.Roles;
import dev.belfry.sql.pgcatalog.model.Entry;
import dev.belfry.sql.pgcatalog.model.Inventory;
import dev.belfry.sql.pgcatalog.model.RelationEntry;
import dev.belfry.sql.pgcatalog.model.RelationShape;
import dev.belfry.sql.spi.SystemRelation;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Defines the rows of a relation: one for each of some items, whose columns are computed only if
 * they are read. A column that is given no value is NULL or, if it cannot be, zero, false or empty.
 */
public final class Rows<T> {
  private record Key<T>(
      double likelyRows, BiFunction<Inventory, Object, Stream<? extends T>> items) {}

  private final double likelyRows;
  private final Function<Inventory, Stream<? extends T>> all;
  private final Map<String, Key<T>> keys = new LinkedHashMap<>();
  private final Map<String, BiFunction<T, Inventory, @Nullable Object>> values = new HashMap<>();

  private Rows(double likelyRows, Function<Inventory, Stream<? extends T>> all) {
    this.likelyRows = likelyRows;
    this.all = all;
  }

  public static <T> Rows<T> of(double likelyRows, Function<Inventory, Stream<? extends T>> all) {
    return new Rows<>(likelyRows, all);
  }

  public static <T> Rows<T> of(List<T> items) {
    return new Rows<>(items.size(), inventory -> items.stream());
  }

  /** About so many items of each relation, which a column with that relation's OID finds. */
  public static <T> Rows<T> ofRelations(
      String key, double each, Function<RelationEntry, Stream<? extends T>> items) {
    return Rows.<T>of(1000 * each, inventory -> inventory.relations().flatMap(items))
        .byOid(key, each, (inventory, oid) -> inventory.relation(oid).stream().flatMap(items));
  }

  /** The same for a column with its name. */
  public static <T> Rows<T> ofNamedRelations(
      String key, double each, Function<RelationEntry, Stream<? extends T>> items) {
    return Rows.<T>of(1000 * each, inventory -> inventory.relations().flatMap(items))
        .byName(key, each, (inventory, name) -> inventory.relationsNamed(name).flatMap(items));
  }

  /** Takes a relation for an item if it is of a class. */
  public static <T> Function<RelationEntry, Stream<? extends T>> only(Class<T> kind) {
    return relation -> kind.isInstance(relation) ? Stream.of(kind.cast(relation)) : Stream.empty();
  }

  /** Says how to find the items that have a value in a column. The most telling comes first. */
  public Rows<T> byOid(
      String column, double each, BiFunction<Inventory, Long, Stream<? extends T>> items) {
    keys.put(column, new Key<>(each, (inventory, value) -> items.apply(inventory, (Long) value)));
    return this;
  }

  public Rows<T> byName(
      String column, double each, BiFunction<Inventory, String, Stream<? extends T>> items) {
    keys.put(column, new Key<>(each, (inventory, value) -> items.apply(inventory, (String) value)));
    return this;
  }

  /** A value may be any number for a number, a character for a "char", and a text for any type. */
  public Rows<T> with(String column, Function<? super T, ? extends @Nullable Object> value) {
    return from(column, (item, inventory) -> value.apply(item));
  }

  public Rows<T> from(String column, BiFunction<T, Inventory, @Nullable Object> value) {
    values.put(column, value);
    return this;
  }

  /** Gives some columns one value in all rows. */
  public Rows<T> fixed(Object value, String... columns) {
    Arrays.stream(columns).forEach(column -> with(column, item -> value));
    return this;
  }

  /** A column with the OID of a role. */
  public Rows<T> role(String column, Function<? super T, String> name) {
    return with(column, item -> Roles.oidOf(name.apply(item)));
  }

  /**
   * The standard's three columns for an object's name: {@code PREFIX_catalog}, {@code _schema} and
   * {@code _name}.
   */
  public Rows<T> naming(String prefix, Function<? super T, ? extends @Nullable Entry> object) {
    return naming(prefix, prefix + "_name", object);
  }

  public Rows<T> naming(
      String prefix, String nameColumn, Function<? super T, ? extends @Nullable Entry> object) {
    Function<T, Optional<Entry>> entry = item -> Optional.ofNullable(object.apply(item));
    return from(
            prefix + "_catalog",
            (item, inventory) -> entry.apply(item).map(any -> inventory.databaseName()))
        .from(
            prefix + "_schema",
            (item, inventory) ->
                entry.apply(item).map(one -> inventory.schemaName(one.schemaOid())))
        .with(nameColumn, item -> entry.apply(item).map(Entry::name));
  }

  public List<String> keys() {
    return List.copyOf(keys.keySet());
  }

  public double likelyRows(@Nullable String key) {
    return key == null ? likelyRows : requireNonNull(keys.get(key)).likelyRows;
  }

  public void read(RelationShape shape, SystemRelation.Request request, Inventory inventory) {
    List<Function<T, @Nullable Object>> columns = request.columns().stream()
        .map(position -> column(shape, shape.columns().get(position), inventory))
        .toList();
    Consumer<T> adder = item -> {
      @Nullable Object[] row = new Object[columns.size()];
      Arrays.setAll(row, i -> columns.get(i).apply(item));
      request.add(row);
    };
    Key<T> key = request.key().map(keys::get).orElse(null);
    if (key == null) {
      all.apply(inventory).forEach(adder);
    } else {
      request.keyValues().forEach(value -> key.items.apply(inventory, value).forEach(adder));
    }
  }

  private Function<T, @Nullable Object> column(
      RelationShape shape, SystemRelation.Attribute column, Inventory inventory) {
    if (column.name().equals(RelationShape.TABLE_OID)) {
      return item -> shape.oid();
    }
    SqlType type = inventory.systemType(column.type());
    BiFunction<T, Inventory, @Nullable Object> value = values.get(column.name());
    if (value != null) {
      return item -> ColumnValue.as(type, value.apply(item, inventory), inventory.context());
    }
    if (!shape.required().contains(column.name())) {
      return item -> null;
    }
    // Not before a row needs it: some types of the empty relations have no blank.
    Supplier<Object> blank = Suppliers.memoize(() -> ColumnValue.blank(type, inventory.context()));
    return item -> blank.get();
  }
}
