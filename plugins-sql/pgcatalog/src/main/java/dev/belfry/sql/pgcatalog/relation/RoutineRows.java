package dev.belfry.sql.pgcatalog.relation;

import static dev.belfry.sql.spi.type.Types.BOOL;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import dev.belfry.sql.catalog.Catalog;
import dev.belfry.sql.catalog.PrintedSql;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.pgcatalog.model.Inventory;
import dev.belfry.sql.pgcatalog.model.RoutineEntry;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions, aggregates, operators and languages. */
final class RoutineRows {
  private static final ImmutableMap<String, Long> LANGUAGES =
      ImmutableMap.of("internal", 12L, "sql", 14L, "plpgsql", 12_998L);
  private static final ImmutableList<String> COMPARISONS =
      ImmutableList.of("=", "<>", "<", "<=", ">", ">=");

  record Operator(long oid, String symbol, List<SqlType> operands, SqlType result) {}

  private RoutineRows() {}

  static long oidOfLanguage(String name) {
    return LANGUAGES.getOrDefault(name, (1L << 30) | (name.hashCode() >>> 2));
  }

  static Rows<RoutineEntry> routines() {
    return Rows.<RoutineEntry>of(2000, Inventory::routines)
        .byOid("oid", 1, (inventory, oid) -> inventory.routine(oid).stream())
        .byName("proname", 2, Inventory::routinesNamed)
        .with("oid", RoutineEntry::oid)
        .with("proname", RoutineEntry::name)
        .with("pronamespace", RoutineEntry::schemaOid)
        .role("proowner", RoutineEntry::owner)
        .with("prolang", one -> oidOfLanguage(one.language()))
        .with("procost", RoutineEntry::cost)
        .with("prorows", RoutineEntry::rows)
        .with(
            "provariadic",
            one -> one.arguments().stream()
                .filter(argument -> argument.mode() == 'v')
                .map(argument ->
                    argument.type().element().orElse(argument.type()).oid())
                .findAny()
                .orElse(0))
        .with("prokind", RoutineEntry::kind)
        .with("prosecdef", one -> one.option("security", "").equals("definer"))
        .with("proleakproof", one -> Boolean.parseBoolean(one.option("leakproof", "")))
        .with("proisstrict", one -> !one.routine().traits().acceptsNull())
        .with("proretset", RoutineEntry::returnsSet)
        .with(
            "provolatile",
            one -> Ascii.toLowerCase(one.routine().traits().volatility().name().charAt(0)))
        .with(
            "proparallel",
            one -> one.option("parallel", one.routine().mayRunInWorker() ? "safe" : "unsafe")
                .charAt(0))
        .with("pronargs", one -> one.inputs().size())
        .with("pronargdefaults", one -> one.routine().convention().defaults().size())
        .with("prorettype", RoutineEntry::resultOid)
        .with(
            "proargtypes",
            one -> Lists.transform(one.inputs(), argument -> argument.type().oid()))
        .with(
            "proallargtypes",
            one -> ifAnyHasMode(one, argument -> argument.type().oid()))
        .with("proargmodes", one -> ifAnyHasMode(one, RoutineEntry.Argument::mode))
        .with(
            "proargnames",
            one -> Optional.of(Lists.transform(one.arguments(), RoutineEntry.Argument::name))
                .filter(names -> !names.stream().allMatch(String::isEmpty)))
        .with(
            "proargdefaults",
            one -> Optional.of(one.arguments().stream()
                    .flatMap(argument -> one.defaultOf(argument).stream())
                    .toList())
                .filter(all -> !all.isEmpty())
                .map(PrintedSql::joining))
        .with("prosrc", RoutineEntry::source)
        .with("prosqlbody", RoutineEntry::standardBody)
        .with("proconfig", one -> RoleRows.assignments(one.settings()))
        .from("proacl", (one, inventory) -> inventory.rights().items(one.oid()));
  }

  static Rows<RoutineEntry> aggregates() {
    return Rows.<RoutineEntry>of(
            100, inventory -> inventory.routines().filter(one -> one.kind() == 'a'))
        .with("aggfnoid", RoutineEntry::oid)
        .with("aggkind", one -> switch (((Routine.Aggregating) one.routine().body()).kind()) {
          case ORDERED_SET -> 'o';
          case HYPOTHETICAL -> 'h';
          default -> 'n';
        })
        .with(
            "aggnumdirectargs",
            one -> ((Routine.Aggregating) one.routine().body()).directArguments())
        .fixed('r', "aggfinalmodify", "aggmfinalmodify");
  }

  static Rows<Operator> operators() {
    return Rows.<Operator>of(500, RoutineRows::allOperators)
        .with("oid", Operator::oid)
        .with("oprname", Operator::symbol)
        .fixed(Inventory.SYSTEM_SCHEMA, "oprnamespace")
        .role("oprowner", one -> Inventory.SYSTEM_OWNER)
        .with("oprkind", one -> one.operands.size() == 1 ? 'l' : 'b')
        .with("oprcanmerge", one -> one.symbol.equals("="))
        .with("oprcanhash", one -> one.symbol.equals("="))
        .with(
            "oprleft", one -> one.operands.size() == 1 ? 0 : one.operands.get(0).oid())
        .with("oprright", one -> one.operands.get(one.operands.size() - 1).oid())
        .with("oprresult", one -> one.result.oid());
  }

  static Rows<String> languages() {
    return Rows.<String>of(
            3,
            inventory -> Stream.concat(
                    Stream.of("internal", "sql"), inventory.catalog().system().languages().stream())
                .distinct())
        .with("oid", RoutineRows::oidOfLanguage)
        .with("lanname", name -> name)
        .role("lanowner", name -> Inventory.SYSTEM_OWNER)
        .with("lanispl", name -> !name.equals("internal") && !name.equals("sql"))
        .with("lanpltrusted", name -> !name.equals("internal"));
  }

  private static @Nullable List<Object> ifAnyHasMode(
      RoutineEntry routine, Function<RoutineEntry.Argument, Object> value) {
    List<RoutineEntry.Argument> arguments = routine.arguments();
    return arguments.stream().allMatch(argument -> argument.mode() == 'i')
        ? null
        : arguments.stream().map(value).toList();
  }

  private static Stream<Operator> allOperators(Inventory inventory) {
    Catalog system = inventory.catalog().system();
    List<Operator> all = new ArrayList<>();
    system
        .scalarComparers()
        .forEachOrdered(comparer -> COMPARISONS.forEach(symbol -> all.add(new Operator(
            TypeRows.FIRST_LOOSE_OID + all.size(), symbol, comparer.parameters(), BOOL))));
    system
        .operators()
        .forEach(routine -> all.add(new Operator(
            TypeRows.FIRST_LOOSE_OID + all.size(),
            routine.name(),
            routine.parameters(),
            routine.result())));
    return all.stream();
  }
}
