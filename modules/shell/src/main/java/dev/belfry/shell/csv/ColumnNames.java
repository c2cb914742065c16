package dev.belfry.shell.csv;

import dev.belfry.api.Column;
import dev.belfry.api.Table;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rules by which a file's headings become the names of columns. */
final class ColumnNames {
  private ColumnNames() {}

  /** A new table's names are made easy to type; an existing table's are matched as written. */
  static List<String> of(FileLayout layout, boolean hasHeader, @Nullable Table existing) {
    List<String> names = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (String written : layout.header()) {
      int position = names.size();
      String name = "column_" + (position + 1);
      if (hasHeader && !written.isEmpty()) {
        name = existing == null ? fold(written) : written;
      } else if (!hasHeader && existing != null && position < existing.columns().size()) {
        name = existing.columns().get(position).name();
      }
      String unique = name;
      for (int copy = 2; !taken.add(unique); copy++) {
        unique = name + "_" + copy;
      }
      names.add(unique);
    }
    return names;
  }

  /** The name itself, or else the first that differs only in case, spaces and underscores. */
  static Optional<String> match(String written, List<String> names) {
    return names.contains(written)
        ? Optional.of(written)
        : names.stream().filter(name -> isSame(written, name)).findFirst();
  }

  static boolean isSame(String one, String other) {
    return fold(one).replace("_", "").equals(fold(other).replace("_", ""));
  }

  private static String fold(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFC)
        .toLowerCase(Locale.ROOT)
        .replaceAll("[\\s\u00a0]+", "_");
  }

  static List<String> of(Table table) {
    return table.columns().stream().map(Column::name).toList();
  }
}
