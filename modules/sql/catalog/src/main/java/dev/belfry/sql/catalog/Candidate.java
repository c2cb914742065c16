package dev.belfry.sql.catalog;

import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.List;

/** A routine as one call sees it: with a parameter for each argument, in the call's order. */
record Candidate(Routine routine, List<SqlType> parameters, boolean spreads) implements Signature {
  /** The routines that can be called so. A variadic one yields to another that looks the same. */
  static List<Candidate> among(List<Routine> routines, CallShape call) {
    List<Candidate> all = new ArrayList<>();
    for (Routine routine : routines) {
      int[] places = call.placesIn(routine);
      if (places != null) {
        boolean spreads = call.spreadsOver(routine);
        List<SqlType> parameters = new ArrayList<>(places.length);
        for (int place : places) {
          parameters.add(routine.parameterAt(place, spreads));
        }
        all.add(new Candidate(routine, parameters, spreads));
      }
    }
    return all.stream()
        .filter(one -> !one.spreads
            || all.stream()
                .noneMatch(other -> !other.spreads && other.parameters.equals(one.parameters)))
        .toList();
  }
}
