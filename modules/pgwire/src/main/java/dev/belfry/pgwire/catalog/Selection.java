package dev.belfry.pgwire.catalog;

import dev.belfry.pgwire.message.Heading;
import dev.belfry.pgwire.message.WireType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of an answer, each drawn from the thing that a row is about. */
final class Selection<T> {
  private final List<Heading> headings = new ArrayList<>();
  private final List<Function<T, @Nullable Object>> values = new ArrayList<>();

  Selection<T> column(String name, WireType type, Function<T, @Nullable Object> value) {
    headings.add(new Heading(name, type, -1));
    values.add(value);
    return this;
  }

  Selection<T> text(String name, Function<T, @Nullable Object> value) {
    return column(name, WireType.of(Types.TEXT), value);
  }

  Selection<T> flag(String name, Function<T, @Nullable Object> value) {
    return column(name, WireType.of(Types.BOOL), value);
  }

  /** Columns that are false in every row. */
  Selection<T> unset(String... names) {
    for (String name : names) {
      flag(name, thing -> false);
    }
    return this;
  }

  CatalogQuery from(Supplier<Stream<T>> things) {
    return from(List.of(), values -> things.get());
  }

  CatalogQuery from(List<WireType> parameters, Function<List<@Nullable Object>, Stream<T>> things) {
    return new CatalogQuery(
        parameters, headings, given -> things.apply(given).map(this::row).toList());
  }

  private List<@Nullable Object> row(T thing) {
    List<@Nullable Object> row = new ArrayList<>();
    values.forEach(value -> row.add(value.apply(thing)));
    return row;
  }
}
