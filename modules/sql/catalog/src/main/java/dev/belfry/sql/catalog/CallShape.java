package dev.belfry.sql.catalog;

import static java.util.stream.Collectors.joining;

import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What overloads are told apart by: a call's arguments, as it writes them.
 *
 * @param names those of the last arguments, if they are given by name
 * @param passesArray whether the last argument is marked VARIADIC
 */
public record CallShape(List<SqlType> types, List<String> names, boolean passesArray) {
  public static CallShape of(List<SqlType> types) {
    return new CallShape(types, List.of(), false);
  }

  /** Whether the last arguments are the items of a routine's variadic parameter. */
  public boolean spreadsOver(Routine routine) {
    return routine.convention().isVariadic()
        && !passesArray
        && types.size() >= routine.parameters().size();
  }

  /** For each argument, the parameter that takes it; null if the routine cannot be called so. */
  public int @Nullable [] placesIn(Routine routine) {
    Routine.Convention convention = routine.convention();
    int count = routine.parameters().size();
    if (spreadsOver(routine) ? !names.isEmpty() : types.size() > count) {
      return null;
    }
    int positional = types.size() - names.size();
    int[] places = new int[types.size()];
    boolean[] given = new boolean[count];
    for (int i = 0; i < places.length; i++) {
      places[i] = i < positional
          ? Math.min(i, count - 1)
          : convention.names().indexOf(names.get(i - positional));
      if (places[i] < 0 || (i >= positional && given[places[i]])) {
        return null;
      }
      given[places[i]] = true;
    }
    for (int place = 0; place < count - convention.defaults().size(); place++) {
      if (!given[place]) {
        return null;
      }
    }
    return places;
  }

  /** The call, for a message. */
  String describe(String function) {
    int positional = types.size() - names.size();
    return IntStream.range(0, types.size())
        .mapToObj(i -> (i < positional ? "" : names.get(i - positional) + " => ") + types.get(i))
        .collect(joining(", ", function + "(", ")"));
  }
}
