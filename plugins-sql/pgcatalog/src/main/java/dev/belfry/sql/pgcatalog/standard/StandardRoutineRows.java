package dev.belfry.sql.pgcatalog.standard;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import com.google.common.base.Ascii;
import dev.belfry.sql.catalog.PrintedSql;
import dev.belfry.sql.pgcatalog.model.Inventory;
import dev.belfry.sql.pgcatalog.model.RoutineEntry;
import dev.belfry.sql.pgcatalog.relation.Rows;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The routines and their parameters. */
final class StandardRoutineRows {
  /** {@code position} counts from 1. */
  record Parameter(RoutineEntry routine, int position, RoutineEntry.Argument argument) {}

  private StandardRoutineRows() {}

  static Rows<RoutineEntry> routines() {
    Rows<RoutineEntry> rows = Rows.<RoutineEntry>of(2000, Inventory::routines)
        .byName("routine_name", 2, Inventory::routinesNamed);
    return TypeDescriptor.naming(
            specific(rows, one -> one),
            "type_udt",
            one -> one.kind() == 'p' ? Optional.empty() : one.inventory().type(one.resultOid()))
        .naming("routine", one -> one)
        .with(
            "routine_type",
            one -> one.kind() == 'f' ? "FUNCTION" : one.kind() == 'p' ? "PROCEDURE" : null)
        .with("dtd_identifier", one -> one.kind() == 'p' ? null : "0")
        .with("routine_body", one -> one.language().equals("sql") ? "SQL" : "EXTERNAL")
        .from(
            "routine_definition",
            (one, inventory) ->
                inventory.session().actor().actsFor(one.owner()) ? one.source() : null)
        .with("external_language", one -> Ascii.toUpperCase(one.language()))
        .fixed("GENERAL", "parameter_style")
        .with("is_deterministic", one -> one.routine().traits().volatility() == IMMUTABLE)
        .fixed("MODIFIES", "sql_data_access")
        .with(
            "is_null_call",
            one -> one.kind() == 'p' ? null : !one.routine().traits().acceptsNull())
        .fixed(true, "schema_level_routine")
        .fixed(0, "max_dynamic_result_sets")
        .with("security_type", one -> Ascii.toUpperCase(one.option("security", "invoker")))
        .fixed(false, "as_locator", "is_udt_dependent");
  }

  static Rows<Parameter> parameters() {
    Rows<Parameter> rows =
        Rows.of(4000, inventory -> inventory.routines().flatMap(StandardRoutineRows::parametersOf));
    return TypeDescriptor.naming(
            specific(rows, Parameter::routine),
            "udt",
            one -> Optional.of(one.routine.inventory().describe(one.argument.type())))
        .with("ordinal_position", Parameter::position)
        .with(
            "parameter_mode",
            one -> one.argument.mode() == 'b' ? "INOUT" : one.argument.isInput() ? "IN" : "OUT")
        .fixed(false, "is_result", "as_locator")
        .with(
            "parameter_name",
            one -> com.google.common.base.Strings.emptyToNull(one.argument.name()))
        .with("dtd_identifier", Parameter::position)
        .with(
            "parameter_default", one -> one.routine.defaultOf(one.argument).map(PrintedSql::plain));
  }

  private static <T> Rows<T> specific(Rows<T> rows, Function<T, RoutineEntry> routine) {
    return rows.naming("specific", routine)
        .with("specific_name", routine.andThen(one -> one.name() + "_" + one.oid()));
  }

  private static Stream<Parameter> parametersOf(RoutineEntry routine) {
    List<RoutineEntry.Argument> arguments = routine.arguments();
    return IntStream.range(0, arguments.size())
        .mapToObj(i -> new Parameter(routine, i + 1, arguments.get(i)));
  }
}
