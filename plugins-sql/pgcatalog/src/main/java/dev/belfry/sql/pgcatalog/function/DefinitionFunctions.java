package dev.belfry.sql.pgcatalog.function;

import static dev.belfry.sql.spi.Volatility.STABLE;
import static java.util.stream.Collectors.joining;

import dev.belfry.sql.catalog.PrintedSql;
import dev.belfry.sql.pgcatalog.model.IndexEntry;
import dev.belfry.sql.pgcatalog.model.Inventory;
import dev.belfry.sql.pgcatalog.model.Partitions;
import dev.belfry.sql.pgcatalog.model.RelationEntry;
import dev.belfry.sql.pgcatalog.model.RoutineEntry;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Default;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.type.ObjectNames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The SQL that would make an object again. Each gives NULL if there is no such object. */
@SqlTraits(volatility = STABLE)
public final class DefinitionFunctions {

  private DefinitionFunctions() {}

  @SqlFunction
  static String pgGetExpr(
      PrintedSql expression, @OfType("oid") long relation, @Default("false") boolean pretty) {
    return expression.text(pretty);
  }

  @SqlFunction
  static @Nullable String pgGetIndexdef(@OfType("oid") long oid, CallContext context) {
    return pgGetIndexdef(oid, 0, false, context);
  }

  @SqlFunction
  static @Nullable String pgGetIndexdef(
      @OfType("oid") long oid, int column, boolean pretty, CallContext context) {
    return Inventory.find(
        context,
        inventory -> inventory
            .relation(oid, IndexEntry.class)
            .map(index -> column == 0
                ? index.definition(pretty)
                : column < 0 || column > index.allColumns().size()
                    ? ""
                    : index.columnDefinition(column - 1, pretty)));
  }

  @SqlFunction
  static @Nullable String pgGetViewdef(
      @OfType("oid") long oid, @Default("false") boolean pretty, CallContext context) {
    return Inventory.find(
        context,
        inventory -> inventory
            .relation(oid)
            .flatMap(RelationEntry::queryText)
            .map(query -> query.text(pretty)));
  }

  /** Each value that is selected has its own line, whatever the width. */
  @SqlFunction
  static @Nullable String pgGetViewdef(@OfType("oid") long oid, int width, CallContext context) {
    return pgGetViewdef(oid, true, context);
  }

  @SqlFunction
  static @Nullable String pgGetViewdef(
      String name, @Default("false") boolean pretty, CallContext context) {
    return pgGetViewdef(context.names().oidOf(ObjectNames.Kind.RELATION, name), pretty, context);
  }

  /** The only rules are those that stand for views, and each has its view's OID. */
  @SqlFunction
  static @Nullable String pgGetRuledef(
      @OfType("oid") long oid, @Default("false") boolean pretty, CallContext context) {
    return Inventory.find(
        context,
        inventory -> inventory
            .relation(oid)
            .flatMap(view -> view.queryText()
                .map(query -> "CREATE RULE \"_RETURN\" AS\n    ON SELECT TO %s DO INSTEAD %s"
                    .formatted(
                        pretty
                            ? context
                                .names()
                                .nameOf(ObjectNames.Kind.RELATION, oid)
                                .orElseThrow()
                            : inventory.qualified(view),
                        query.text(pretty)))));
  }

  @SqlFunction
  static @Nullable String pgGetPartkeydef(@OfType("oid") long oid, CallContext context) {
    return Inventory.find(
        context,
        inventory ->
            inventory.relation(oid).flatMap(table -> new Partitions(table).keyDefinition()));
  }

  @SqlFunction
  static @Nullable String pgGetConstraintdef(
      @OfType("oid") long oid, @Default("false") boolean pretty, CallContext context) {
    return Inventory.find(
        context,
        inventory -> inventory.constraint(oid).map(constraint -> constraint.definition(pretty)));
  }

  @SqlFunction
  static @Nullable String pgGetTriggerdef(
      @OfType("oid") long oid, @Default("false") boolean pretty, CallContext context) {
    return Inventory.find(
        context, inventory -> inventory.trigger(oid).map(trigger -> trigger.definition(pretty)));
  }

  @SqlFunction
  static @Nullable String pgGetFunctiondef(@OfType("oid") long oid, CallContext context) {
    return Inventory.find(
        context, inventory -> inventory.routine(oid).map(RoutineEntry::definition));
  }

  @SqlFunction
  static @Nullable String pgGetFunctionArguments(@OfType("oid") long oid, CallContext context) {
    return Inventory.find(
        context, inventory -> inventory.routine(oid).map(routine -> routine.argumentList(true)));
  }

  @SqlFunction
  static @Nullable String pgGetFunctionIdentityArguments(
      @OfType("oid") long oid, CallContext context) {
    return Inventory.find(
        context, inventory -> inventory.routine(oid).map(routine -> routine.argumentList(false)));
  }

  @SqlFunction
  static @Nullable String pgGetFunctionResult(@OfType("oid") long oid, CallContext context) {
    return Inventory.find(
        context, inventory -> inventory.routine(oid).flatMap(RoutineEntry::result));
  }

  @SqlFunction
  static @Nullable String pgGetFunctionSqlbody(@OfType("oid") long oid, CallContext context) {
    return Inventory.find(
        context, inventory -> inventory.routine(oid).flatMap(RoutineEntry::standardBody));
  }

  @SqlFunction
  static @Nullable String pgGetFunctionArgDefault(
      @OfType("oid") long oid, int position, CallContext context) {
    return Inventory.find(
        context,
        inventory -> inventory
            .routine(oid)
            .filter(routine -> position > 0 && position <= routine.arguments().size())
            .flatMap(routine -> routine.defaultOf(routine.arguments().get(position - 1)))
            .map(PrintedSql::plain));
  }

  /** Belfry has no extended statistics, so no OID is that of any. */
  @SqlFunction({"pg_get_statisticsobjdef", "pg_get_statisticsobjdef_columns"})
  static @Nullable String ofAbsentFeature(
      @OfType("oid") long oid, @Default("false") boolean pretty) {
    return null;
  }

  @SqlFunction
  static String oidvectortypes(@OfType("oidvector") List<Long> types, CallContext context) {
    return types.stream()
        .map(oid -> context.names().typeName(oid, null).orElse("???"))
        .collect(joining(", "));
  }
}
