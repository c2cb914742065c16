package dev.belfry.sql.pgcatalog.model;

import static dev.belfry.sql.spi.Volatility.VOLATILE;
import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Identifiers.spelled;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.belfry.api.CatalogObject;
import dev.belfry.sql.catalog.PrintedSql;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.catalog.RoutineDefinition;
import dev.belfry.sql.catalog.StoredRoutine;
import dev.belfry.sql.spi.Volatility;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A function, aggregate or procedure.
 *
 * @param extension the object that CREATE EXTENSION made, if that has brought it
 */
public record RoutineEntry(
    Inventory inventory, Routine routine, @Nullable CatalogObject extension) implements Entry {
  /** {@code mode} is a letter of {@code proargmodes}, and the name may be empty. */
  public record Argument(
      String name, char mode, SqlType type, @Nullable String defaultValue) {
    public boolean isInput() {
      return mode != 'o' && mode != 't';
    }
  }

  @Override
  public long oid() {
    return routine.oid();
  }

  @Override
  public String name() {
    return routine.name();
  }

  @Override
  public long schemaOid() {
    StoredRoutine stored = routine.stored();
    return stored != null
        ? stored.object().schemaOid()
        : extension != null ? CatalogObject.PUBLIC_SCHEMA : Inventory.SYSTEM_SCHEMA;
  }

  public String owner() {
    StoredRoutine stored = routine.stored();
    return stored != null
        ? stored.object().owner()
        : extension != null ? extension.owner() : Inventory.SYSTEM_OWNER;
  }

  public Optional<RoutineDefinition> stored() {
    return Optional.ofNullable(routine.stored()).map(StoredRoutine::definition);
  }

  /** The letter of {@code prokind}. */
  public char kind() {
    if (routine.body() instanceof Routine.Aggregating) {
      return 'a';
    }
    return routine.body() instanceof Routine.Windowed
        ? 'w'
        : stored().filter(RoutineDefinition::isProcedure).isPresent() ? 'p' : 'f';
  }

  public String language() {
    return stored().map(RoutineDefinition::language).orElse("internal");
  }

  public boolean returnsSet() {
    return routine.body() instanceof Routine.Tabular;
  }

  public long resultOid() {
    return stored()
        .map(RoutineDefinition::resultOid)
        .orElseGet(() -> (resultColumns().isEmpty() ? routine.result() : Types.RECORD).oid());
  }

  public String option(String name, String otherwise) {
    return stored().map(definition -> definition.options().get(name)).orElse(otherwise);
  }

  public String cost() {
    return option("cost", stored().isPresent() ? "100" : "1");
  }

  public String rows() {
    return option("rows", returnsSet() ? "1000" : "0");
  }

  public boolean isVisible() {
    return inventory.catalog().routines().functions(null, name()).stream()
        .anyMatch(one -> one.oid() == oid());
  }

  /** Its name as a call would write it under the session's search path. */
  public String spelling() {
    return isVisible() ? spelled(name()) : inventory.qualified(this);
  }

  public List<Argument> arguments() {
    List<Argument> all = new ArrayList<>();
    StoredRoutine stored = routine.stored();
    if (stored != null) {
      for (RoutineDefinition.Parameter one : stored.definition().parameters()) {
        char mode = switch (one.mode()) {
          case IN -> one.isVariadic() ? 'v' : 'i';
          case INOUT -> 'b';
          case OUT -> stored.definition().form() == RoutineDefinition.Form.TABLE ? 't' : 'o';
        };
        all.add(new Argument(
            one.name(), mode, stored.parameters().get(all.size()).type(), one.defaultValue()));
      }
      return all;
    }
    Routine.Convention convention = routine.convention();
    int count = routine.parameters().size();
    for (int i = 0; i < count; i++) {
      int defaultIndex = i - count + convention.defaults().size();
      all.add(new Argument(
          i < convention.names().size() ? convention.names().get(i) : "",
          convention.isVariadic() && i == count - 1 ? 'v' : 'i',
          routine.parameters().get(i),
          defaultIndex < 0
              ? null
              : Optional.ofNullable(convention.defaults().get(defaultIndex))
                  .map(Literals::quoted)
                  .orElse("NULL")));
    }
    resultColumns()
        .forEach(column -> all.add(new Argument(column.name(), 'o', column.type(), null)));
    return all;
  }

  public List<Argument> inputs() {
    return arguments().stream().filter(Argument::isInput).toList();
  }

  public Optional<PrintedSql> defaultOf(Argument argument) {
    return Optional.ofNullable(argument.defaultValue())
        .map(text -> inventory.session().printDefault(text, argument.type()));
  }

  /** What stands in its parentheses. */
  public String argumentList(boolean withDefaults) {
    StringJoiner list = new StringJoiner(", ");
    for (Argument argument : arguments()) {
      String mode = switch (argument.mode) {
        case 'o' -> "OUT ";
        case 'b' -> "INOUT ";
        case 'v' -> "VARIADIC ";
        default -> kind() == 'p' ? "IN " : "";
      };
      if (argument.mode != 't') {
        list.add(mode
            + declaration(argument)
            + (withDefaults
                ? defaultOf(argument).map(value -> " DEFAULT " + value.plain()).orElse("")
                : ""));
      }
    }
    return list.toString();
  }

  /** What follows RETURNS; nothing for a procedure. */
  public Optional<String> result() {
    List<String> table = arguments().stream()
        .filter(argument -> argument.mode == 't')
        .map(this::declaration)
        .toList();
    if (!table.isEmpty()) {
      return Optional.of("TABLE(" + String.join(", ", table) + ")");
    }
    return kind() == 'p'
        ? Optional.empty()
        : inventory
            .context()
            .names()
            .typeName(resultOid(), null)
            .map(type -> (returnsSet() ? "SETOF " : "") + type);
  }

  /** RETURN or BEGIN ATOMIC with its statements, as they were written. */
  public Optional<String> standardBody() {
    return stored()
        .filter(RoutineDefinition::isStandard)
        .map(RoutineDefinition::code)
        .map(code -> code.endsWith(";\n") || code.isEmpty()
            ? "BEGIN ATOMIC\n" + code.indent(1) + "END"
            : "RETURN " + code.replaceFirst("(?i)^select ", ""));
  }

  public String source() {
    return stored()
        .map(definition -> definition.isStandard() ? "" : definition.code())
        .orElse(name());
  }

  public Map<String, String> settings() {
    return stored().map(RoutineDefinition::settings).orElse(Map.of());
  }

  /** The CREATE OR REPLACE that would make it. */
  public String definition() {
    if (kind() == 'a') {
      throw SqlError.WRONG_OBJECT_TYPE.because(quote(name()) + " is an aggregate");
    }
    String noun = kind() == 'p' ? "procedure" : "function";
    StringBuilder out = new StringBuilder("CREATE OR REPLACE " + Ascii.toUpperCase(noun) + " "
        + inventory.qualified(this) + "(" + argumentList(true) + ")\n");
    result().ifPresent(type -> out.append(" RETURNS ").append(type).append('\n'));
    out.append(" LANGUAGE ").append(spelled(language())).append('\n');
    String traits = traits();
    out.append(traits).append(traits.isEmpty() ? "" : "\n");
    settings()
        .forEach((name, value) ->
            out.append(" SET " + spelled(name) + " TO " + settingValue(name, value) + "\n"));
    String tag = "$" + noun;
    while (source().contains(tag)) {
      tag += "x";
    }
    return out + standardBody().orElse("AS " + tag + "$" + source() + tag + "$") + "\n";
  }

  private String traits() {
    Volatility volatility = routine.traits().volatility();
    String parallel = option("parallel", "unsafe");
    return (volatility == VOLATILE ? "" : " " + volatility)
        + (parallel.equals("unsafe") ? "" : " PARALLEL " + Ascii.toUpperCase(parallel))
        + (routine.traits().acceptsNull() ? "" : " STRICT")
        + (option("security", "").equals("definer") ? " SECURITY DEFINER" : "")
        + (Boolean.parseBoolean(option("leakproof", "")) ? " LEAKPROOF" : "")
        + (option("cost", "100").equals("100") ? "" : " COST " + cost())
        + (option("rows", "1000").equals("1000") ? "" : " ROWS " + rows());
  }

  private static String settingValue(String name, String value) {
    return name.equals("search_path")
        ? com.google.common.base.Splitter.on(',')
            .trimResults(com.google.common.base.CharMatcher.anyOf(" \""))
            .splitToStream(value)
            .map(Literals::quoted)
            .collect(joining(", "))
        : Literals.quoted(value);
  }

  private String declaration(Argument argument) {
    return (argument.name.isEmpty() ? "" : spelled(argument.name) + " ")
        + inventory.spelling(argument.type, null);
  }

  private List<Routine.ResultField> resultColumns() {
    return routine.body() instanceof Routine.Tabular table && table.columns().size() > 1
        ? table.columns()
        : List.of();
  }
}
