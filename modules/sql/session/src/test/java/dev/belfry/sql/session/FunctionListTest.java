package dev.belfry.sql.session;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.belfry.slots.extension.LeaseCount;
import dev.belfry.sql.catalog.Catalog;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.type.SqlType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Keeps the manual's list of functions in step with the built-in extensions. */
class FunctionListTest {
  private static final Path PAGE = Path.of("../../../docs/functions.md");
  private static final String REWRITE = "belfry.docs.rewrite";
  private static final String MARK = "<!-- FunctionListTest writes all that follows. -->\n";

  @Test
  void theManualListsWhatIsRegistered() throws IOException {
    String page = Files.readString(PAGE);
    String wanted = page.substring(0, page.indexOf(MARK))
        + MARK
        + ServiceLoader.load(SqlExtension.class).stream()
            .map(ServiceLoader.Provider::get)
            .sorted(Comparator.comparing(SqlExtension::name))
            .map(FunctionListTest::section)
            .collect(joining());
    if (Boolean.getBoolean(REWRITE)) {
      Files.writeString(PAGE, wanted);
    }
    assertThat(Files.readAllLines(PAGE))
        .as("run this test with -D%s=true", REWRITE)
        .isEqualTo(wanted.lines().toList());
  }

  private static String section(SqlExtension extension) {
    Catalog catalog = Catalog.CORE.with(extension, new LeaseCount());
    Map<String, Set<String>> forms = new TreeMap<>();
    for (Routine routine : Iterables.concat(catalog.functions(), catalog.operators())) {
      forms.computeIfAbsent(routine.name(), name -> new TreeSet<>()).add(form(routine));
    }
    StringBuilder out = new StringBuilder("\n### " + extension.name() + "\n\n");
    out.append(extension.needsCreation() ? "After `CREATE EXTENSION`.\n\n" : "");
    out.append("| Name | Forms |\n| --- | --- |\n");
    forms.forEach((name, all) ->
        out.append("| `%s` | %s |\n".formatted(name.replace("|", "\\|"), String.join("; ", all))));
    return out.toString();
  }

  private static String form(Routine routine) {
    Routine.Convention convention = routine.convention();
    int count = routine.parameters().size();
    StringJoiner parameters = new StringJoiner(", ", "(", ")");
    for (int i = 0; i < count; i++) {
      String name = i < convention.names().size() ? convention.names().get(i) : "";
      String parameter = (convention.isVariadic() && i == count - 1 ? "VARIADIC " : "")
          + (name.isEmpty() ? "" : "*" + name + "* ")
          + nameOf(routine.parameters().get(i));
      parameters.add(i >= count - convention.defaults().size() ? parameter + "?" : parameter);
    }
    if (routine.body() instanceof Routine.Tabular table) {
      return parameters + " → rows of "
          + table.columns().stream()
              .map(column -> (column.accessor() == null ? "" : "*" + column.name() + "* ")
                  + nameOf(column.type()))
              .collect(joining(", "));
    }
    String kind = routine.body() instanceof Routine.Aggregating
        ? "aggregate "
        : routine.body() instanceof Routine.Windowed ? "window " : "";
    return kind + parameters + " → " + nameOf(routine.result());
  }

  private static String nameOf(SqlType type) {
    return type.element().map(element -> element.name() + "[]").orElse(type.name());
  }
}
