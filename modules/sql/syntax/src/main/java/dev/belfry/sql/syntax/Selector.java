package dev.belfry.sql.syntax;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What picks a part of a value. */
public sealed interface Selector {
  /** The expressions inside it. */
  default List<Expression> parts() {
    return List.of();
  }

  record FieldName(String name) implements Selector {}

  /** Brackets that directly follow each other, and so belong to the dimensions of one value. */
  record Subscripts(List<Subscript> all) implements Selector {
    public boolean isSlice() {
      return all.stream().anyMatch(Subscript::isSlice);
    }

    @Override
    public List<Expression> parts() {
      return all.stream()
          .flatMap(
              one -> Stream.concat(Stream.ofNullable(one.lower()), Stream.ofNullable(one.upper())))
          .toList();
    }
  }

  /** {@code [upper]}, or as a slice {@code [lower:upper]}, where either may be left out. */
  record Subscript(@Nullable Expression lower, @Nullable Expression upper, boolean isSlice) {}
}
