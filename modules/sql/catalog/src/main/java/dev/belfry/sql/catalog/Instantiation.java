package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.type.Types.ANYELEMENT;
import static dev.belfry.sql.spi.type.Types.TEXT;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;

import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Makes of a routine the one that a call runs, in which no type stands for others. */
final class Instantiation {
  private Instantiation() {}

  /**
   * A routine for these arguments, which are in the order of its parameters.
   *
   * @param spreads whether the last ones are the items of a variadic parameter
   */
  static Routine of(
      StatementCatalog names,
      Catalog catalog,
      Routine routine,
      List<SqlType> given,
      boolean spreads) {
    int last = routine.parameters().size() - 1;
    List<SqlType> declared = IntStream.range(0, given.size())
        .mapToObj(i -> routine.parameterAt(Math.min(i, last), spreads))
        .toList();
    TypeBinding binding = TypeBinding.of(catalog, declared, given);
    if (binding == null) {
      throw SqlError.TYPE_MISMATCH.because("the arguments of " + routine + " do not go together");
    }
    StoredRoutine stored = routine.stored();
    if (stored != null) {
      if (given.stream().allMatch(type -> type == UNKNOWN) && declared.contains(ANYELEMENT)) {
        throw SqlError.TYPE_MISMATCH.because(
            "no argument of " + routine + " has a type; add a cast");
      }
      return stored.withTypes(binding::actual, names).asRoutine();
    }
    List<SqlType> parameters = new ArrayList<>();
    for (int i = 0; i < given.size(); i++) {
      parameters.add(actual(declared.get(i), given.get(i), binding));
    }
    List<SqlType> arguments = new ArrayList<>(parameters);
    boolean isVariadic = routine.convention().isVariadic();
    boolean packs = spreads && routine.parameters().get(last) == Types.ANY;
    if (spreads && !packs) {
      parameters.subList(last, parameters.size()).clear();
      parameters.add(binding.actual(routine.parameters().get(last)));
    } else if (isVariadic && !spreads) {
      arguments.set(
          last,
          parameters
              .get(last)
              .element()
              .orElseThrow(
                  () -> SqlError.TYPE_MISMATCH.because("the VARIADIC argument must be an array")));
    }
    ActualTypes types = new ActualTypes(
        binding.object(declared), arguments, given, binding.actual(routine.result()));
    int packed = packs ? given.size() - last : 0;
    return new Routine(
        routine.name(),
        List.copyOf(parameters),
        new Routine.Convention(List.of(), List.of(), isVariadic && !packs),
        types.result(),
        routine.traits(),
        routine.body().map(method -> method.calledWith(types, packed), binding::actual),
        routine.leases(),
        null);
  }

  private static SqlType actual(SqlType declared, SqlType given, TypeBinding binding) {
    if (declared == Types.ANY) {
      return given == UNKNOWN ? TEXT : given;
    }
    return declared == Types.RECORD && given != UNKNOWN ? given : binding.actual(declared);
  }
}
