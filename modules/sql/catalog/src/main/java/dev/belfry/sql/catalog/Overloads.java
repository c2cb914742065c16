package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.type.Types.UNKNOWN;
import static java.util.stream.Collectors.toSet;

import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Narrows the overloads of a name to those that suit a call's arguments best, by PostgreSQL's
 * rules. Each step keeps the best by one measure, and passes ties on to the next.
 */
record Overloads(Catalog catalog, List<SqlType> arguments) {
  /** None if none takes the arguments, and several if the call is ambiguous. */
  <S extends Signature> List<S> best(List<S> overloads) {
    List<S> left = overloads.stream().filter(one -> takes(one, arguments)).toList();
    left = mostOften(left, (given, wanted) -> given == wanted);
    left = mostOften(
        left,
        (given, wanted) ->
            given == wanted || (wanted.isPreferred() && wanted.category() == given.category()));
    if (left.size() > 1 && arguments.contains(UNKNOWN)) {
      left = byCategoriesOfUnknowns(left);
    }
    return left.size() > 1 && arguments.contains(UNKNOWN) ? byTheOneKnownType(left) : left;
  }

  private boolean takes(Signature overload, List<SqlType> types) {
    if (overload.parameters().size() != types.size()) {
      return false;
    }
    boolean polymorphic = false;
    for (int i = 0; i < types.size(); i++) {
      SqlType wanted = overload.parameters().get(i);
      if (Signature.isPolymorphic(wanted)) {
        polymorphic = true;
      } else if (wanted != Types.ANY && !catalog.convertsImplicitly(types.get(i), wanted)) {
        return false;
      }
    }
    return !polymorphic || TypeBinding.of(catalog, overload.parameters(), types) != null;
  }

  /** Those for which a test holds at the most positions whose arguments have a type. */
  private <S extends Signature> List<S> mostOften(
      List<S> overloads, BiPredicate<SqlType, SqlType> test) {
    if (overloads.size() <= 1) {
      return overloads;
    }
    ToLongFunction<S> score = overload -> IntStream.range(0, arguments.size())
        .filter(i -> arguments.get(i) != UNKNOWN
            && test.test(arguments.get(i), overload.parameters().get(i)))
        .count();
    long best = overloads.stream().mapToLong(score).max().orElseThrow();
    return overloads.stream()
        .filter(overload -> score.applyAsLong(overload) == best)
        .toList();
  }

  /**
   * A literal is a string if any overload takes one there, or else of the one category that all do.
   */
  private <S extends Signature> List<S> byCategoriesOfUnknowns(List<S> overloads) {
    List<S> kept = new ArrayList<>(overloads);
    for (int i = 0; i < arguments.size(); i++) {
      int position = i;
      if (arguments.get(position) != UNKNOWN) {
        continue;
      }
      List<SqlType> wanted =
          overloads.stream().map(one -> one.parameters().get(position)).toList();
      Set<SqlType.Category> categories = wanted.stream().map(SqlType::category).collect(toSet());
      if (!categories.contains(SqlType.Category.STRING) && categories.size() > 1) {
        return overloads;
      }
      SqlType.Category category =
          categories.size() > 1 ? SqlType.Category.STRING : wanted.get(0).category();
      boolean hasPreferred =
          wanted.stream().anyMatch(type -> type.category() == category && type.isPreferred());
      kept.removeIf(one -> {
        SqlType type = one.parameters().get(position);
        return type.category() != category || (hasPreferred && !type.isPreferred());
      });
    }
    return kept.isEmpty() ? overloads : kept;
  }

  /** If all the other arguments have one type, the literals may have it too. */
  private <S extends Signature> List<S> byTheOneKnownType(List<S> overloads) {
    List<SqlType> known =
        arguments.stream().filter(type -> type != UNKNOWN).distinct().toList();
    if (known.size() != 1) {
      return overloads;
    }
    List<SqlType> assumed = Collections.nCopies(arguments.size(), known.get(0));
    List<S> kept = overloads.stream().filter(one -> takes(one, assumed)).toList();
    return kept.size() == 1 ? kept : overloads;
  }
}
