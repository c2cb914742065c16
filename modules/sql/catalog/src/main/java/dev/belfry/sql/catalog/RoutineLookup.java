package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.type.Types.TEXT;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;

import com.google.common.collect.Lists;
import dev.belfry.api.CatalogObject;
import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the functions and operators that one statement's calls mean, and notes what it hands out.
 */
public final class RoutineLookup {
  private final StatementCatalog catalog;
  private final Uses uses;
  private final Map<Routine, Routine> recordRoutines = new HashMap<>(0);

  RoutineLookup(StatementCatalog catalog, Uses uses) {
    this.catalog = catalog;
    this.uses = uses;
  }

  /** The database's function with an OID. A plan holds while that stays the same. */
  public Routine storedFunction(long oid) {
    catalog
        .object(oid)
        .ifPresent(found -> catalog.objects(found.kind(), found.schemaOid(), found.name()));
    return catalog
        .object(oid)
        .flatMap(found -> StoredRoutine.of(found, catalog))
        .orElseThrow(
            () -> SqlError.UNKNOWN_FUNCTION.because("there is no function with OID " + oid))
        .asRoutine();
  }

  /** The same for a routine, which is temporary only if its name says so. */
  public List<Long> routineSchemas(@Nullable String schema) {
    return catalog.schemas(schema).stream()
        .filter(oid -> schema != null
            || catalog
                .object(oid)
                .filter(one -> SearchPath.isTemporary(one.name()))
                .isEmpty())
        .toList();
  }

  /** The functions of every kind that have a name, in a schema or for null on the path. */
  public List<Routine> functions(@Nullable String schema, String name) {
    boolean seesSystem = schema == null
        || schema.equals(
            name.startsWith("_pg_")
                ? StatementCatalog.INFORMATION_SCHEMA
                : StatementCatalog.SYSTEM_SCHEMA);
    boolean seesPublic = schema == null || !catalog.schemas(schema).isEmpty();
    List<Routine> visible = new ArrayList<>();
    for (Routine routine : catalog.system().functions(name)) {
      String extension = catalog.system().extensionToCreateFor(routine).orElse(null);
      if (extension == null
          ? seesSystem
          : seesPublic
              && !catalog
                  .objects(StatementCatalog.EXTENSION, CatalogObject.NO_SCHEMA, extension)
                  .isEmpty()) {
        visible.add(routine);
      }
    }
    for (long schemaOid : routineSchemas(schema)) {
      for (CatalogObject object : catalog.objects(RoutineDefinition.KIND, schemaOid, name)) {
        StoredRoutine.of(object, catalog)
            .map(StoredRoutine::asRoutine)
            .filter(routine -> visible.stream()
                .noneMatch(first -> first.parameters().equals(routine.parameters())))
            .ifPresent(visible::add);
      }
    }
    return visible;
  }

  /** The function with an {@linkplain Routine#oid OID}. */
  public Optional<Routine> function(long oid) {
    return catalog
        .system()
        .function(oid)
        .or(() -> catalog
            .object(oid)
            .filter(object -> object.kind().equals(RoutineDefinition.KIND))
            .flatMap(object -> StoredRoutine.of(object, catalog))
            .map(StoredRoutine::asRoutine));
  }

  public boolean isTableFunction(String name) {
    return catalog.system().functions(name).stream()
        .anyMatch(one -> one.body() instanceof Routine.Tabular);
  }

  /** The aggregate of this name that ranks a hypothetical row, if there is one. */
  public Optional<Routine> hypothetical(String name) {
    Optional<Routine> found = catalog.system().functions(name).stream()
        .filter(one -> one.body() instanceof Routine.Aggregating aggregate
            && aggregate.kind() == SqlAggregate.Kind.HYPOTHETICAL)
        .findAny();
    found.ifPresent(uses::use);
    return found;
  }

  public boolean hasOperator(String symbol) {
    uses.missed |= catalog.system().operators(symbol).isEmpty();
    return !catalog.system().operators(symbol).isEmpty();
  }

  /**
   * The function, aggregate or table function that a call means. Fails unless there is just one.
   */
  public Routine function(String name, List<SqlType> arguments) {
    return function(null, name, CallShape.of(arguments));
  }

  /** The same for a call that may name its arguments, or pass an array as VARIADIC. */
  public Routine function(@Nullable String schema, String name, CallShape call) {
    uses.computeWith(call.types());
    List<Routine> named =
        exactlyInSystem(schema, name, call).map(List::of).orElseGet(() -> functions(schema, name));
    List<Candidate> best =
        new Overloads(catalog.system(), call.types()).best(Candidate.among(named, call));
    return only(Lists.transform(best, Candidate::routine), () -> "function " + call.describe(name));
  }

  /**
   * What a call of a routine runs: one whose parameters and result have actual types.
   *
   * @param given the arguments' types, in the order of the parameters and with the defaults
   * @param spreads whether the last ones are the items of a variadic parameter. Unless the instance
   *     has a parameter for each, it takes them as an array.
   */
  public Routine instantiate(Routine routine, List<SqlType> given, boolean spreads) {
    return Instantiation.of(catalog, catalog.system(), routine, given, spreads);
  }

  /** An instance of a table function of several columns, as one that gives records. */
  public Routine givingRecords(Routine routine) {
    List<RowType.Field> fields = ((Routine.Tabular) routine.body())
        .columns().stream()
            .map(column -> new RowType.Field(column.name(), column.type()))
            .toList();
    return recordRoutines.computeIfAbsent(
        routine, table -> RowMaker.wrap(table, catalog.record(fields)));
  }

  /** Whether a function of this name takes just these types. */
  public boolean hasExactly(@Nullable String schema, String name, List<SqlType> arguments) {
    return exactlyInSystem(schema, name, CallShape.of(arguments)).isPresent()
        || functions(schema, name).stream().anyMatch(one -> one.parameters().equals(arguments));
  }

  /**
   * No function of the database can suit a call better than this, so the plan need not watch those.
   */
  private Optional<Routine> exactlyInSystem(@Nullable String schema, String name, CallShape call) {
    return catalog.system().functions(name).stream()
        .filter(one -> schema == null
            && call.names().isEmpty()
            && !one.convention().isVariadic()
            && one.parameters().equals(call.types())
            && catalog.system().extensionToCreateFor(one).isEmpty())
        .findAny();
  }

  /** The operator that a use means. Fails unless there is just one. */
  public Routine operator(String symbol, List<SqlType> operands) {
    uses.computeWith(operands);
    return operatorAmong(catalog.system().operators(symbol), symbol, operands);
  }

  /** The same for one of the six comparisons, which is mostly a {@link Comparer}. */
  public Signature comparison(String symbol, SqlType left, SqlType right) {
    SqlType first = left == UNKNOWN ? (right == UNKNOWN ? TEXT : right) : left;
    SqlType second = right == UNKNOWN ? first : right;
    Catalog known = first.base() == second.base()
            && Catalog.isCore(first.base())
            && first.order().isPresent()
        ? Catalog.CORE
        : catalog.system();
    Optional<Comparer> exact = known.comparer(first.base(), second.base());
    if (exact.isPresent()) {
      uses.use(exact.get());
      return exact.get();
    }
    return operatorAmong(
        Stream.<Signature>concat(
                catalog.system().scalarComparers(), catalog.system().operators(symbol).stream())
            .toList(),
        symbol,
        List.of(left, right));
  }

  /** Before any other rule, a literal is tried as the type of the other operand. */
  private <S extends Signature> S operatorAmong(
      List<S> overloads, String symbol, List<SqlType> operands) {
    SqlType known =
        operands.get(0) == UNKNOWN ? operands.get(operands.size() - 1) : operands.get(0);
    List<SqlType> assumed =
        operands.stream().map(type -> type == UNKNOWN ? known : type).toList();
    List<S> exact =
        overloads.stream().filter(one -> one.parameters().equals(assumed)).toList();
    return only(
        exact.isEmpty() ? new Overloads(catalog.system(), operands).best(overloads) : exact,
        () -> "operator for "
            + (operands.size() == 1 ? "" : operands.get(0) + " ")
            + symbol + " " + operands.get(operands.size() - 1));
  }

  private <S extends Signature> S only(List<S> best, Supplier<String> call) {
    if (best.isEmpty()) {
      uses.missed = true;
      throw SqlError.UNKNOWN_FUNCTION.because("there is no " + call.get());
    }
    if (best.size() > 1) {
      throw SqlError.AMBIGUOUS_CALL.because("the " + call.get() + " is ambiguous; add a cast");
    }
    uses.use(best.get(0));
    FixedNames fixedNames = catalog.fixedNames();
    if (fixedNames != null && best.get(0) instanceof Routine routine) {
      fixedNames.noteCall(routine.oid());
    }
    return best.get(0);
  }
}
