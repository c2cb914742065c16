package dev.belfry.sql.catalog;

import static java.util.stream.Collectors.joining;

import dev.belfry.api.CatalogObject;
import dev.belfry.slots.extension.LeaseCount;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.CallTypes;
import dev.belfry.sql.spi.NestedSql;
import dev.belfry.sql.spi.RoutineSource;
import dev.belfry.sql.spi.SqlVariables;
import dev.belfry.sql.spi.type.Identifiers;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A function or procedure of a database, with the types that it is declared or called with.
 *
 * @param parameters one for each of the definition's
 * @param result for a trigger's function that is being called, the type of its table's rows
 */
public record StoredRoutine(
    CatalogObject object,
    RoutineDefinition definition,
    List<RoutineSource.Parameter> parameters,
    SqlType result)
    implements RoutineSource, CallTypes {
  /** The context of every call. */
  public interface Runner {
    /** Returns the value or, for a set, an iterator of them. */
    @Nullable
    Object run(StoredRoutine routine, List<@Nullable Object> arguments);
  }

  private static final Invoker WITH_ARGUMENTS = invokerOf("call");
  private static final Invoker WITHOUT_ARGUMENTS = invokerOf("callBare");

  /** It is no extension's code. The session leases its language. */
  private static final LeaseCount NEVER_LEAVES = new LeaseCount();

  /** Nothing if the bundle of one of its types is absent. */
  public static Optional<StoredRoutine> of(CatalogObject object, StatementCatalog catalog) {
    RoutineDefinition definition = RoutineDefinition.of(object);
    List<RoutineSource.Parameter> parameters = new ArrayList<>();
    for (RoutineDefinition.Parameter one : definition.parameters()) {
      catalog
          .type(one.typeOid())
          .ifPresent(type -> parameters.add(
              new RoutineSource.Parameter(one.name(), one.mode(), DomainType.erased(type))));
    }
    return catalog
        .type(definition.resultOid())
        .filter(result -> parameters.size() == definition.parameters().size())
        .map(result -> new StoredRoutine(object, definition, parameters, DomainType.erased(result))
            .withTypes(type -> type, catalog));
  }

  /** The same with other types. Its outputs, if they make a row, decide the result. */
  public StoredRoutine withTypes(UnaryOperator<SqlType> change, StatementCatalog catalog) {
    List<RoutineSource.Parameter> changed = new ArrayList<>();
    List<RowType.Field> outputs = new ArrayList<>();
    for (RoutineSource.Parameter one : parameters) {
      SqlType type = change.apply(one.type());
      changed.add(new RoutineSource.Parameter(one.name(), one.mode(), type));
      if (one.mode().isOutput()) {
        outputs.add(new RowType.Field(
            one.name().isEmpty() ? "column" + (outputs.size() + 1) : one.name(), type));
      }
    }
    boolean makeRow = outputs.size() > (isProcedure() ? 0 : 1);
    return new StoredRoutine(
        object, definition, changed, makeRow ? catalog.record(outputs) : change.apply(result));
  }

  public StoredRoutine returning(SqlType type) {
    return new StoredRoutine(object, definition, parameters, type);
  }

  /** Whether a value of a type is for what is declared with a domain of this OID. */
  public static boolean isDomain(int declaredOid, SqlType actual) {
    return Catalog.isOfDatabase(declaredOid) && declaredOid != actual.oid();
  }

  @Override
  public NestedSql.DeclaredType declaredTypeOf(int parameter) {
    SqlType type = parameters.get(parameter).type();
    int oid = definition.parameters().get(parameter).typeOid();
    return new NestedSql.DeclaredType(type, SqlType.NO_MODIFIER, isDomain(oid, type) ? oid : 0);
  }

  /** Whether any parameter or the result is declared with a domain. */
  public boolean hasDomains() {
    return isDomain(definition.resultOid(), result)
        || IntStream.range(0, parameters.size())
            .anyMatch(i -> isDomain(
                definition.parameters().get(i).typeOid(), parameters.get(i).type()));
  }

  /** The same as statements choose and call it. */
  public Routine asRoutine() {
    List<RoutineDefinition.Parameter> declared =
        definition.parameters().stream().filter(definition::takes).toList();
    List<SqlType> types = argumentTypes();
    JavaMethod method =
        new JavaMethod(types.isEmpty() ? WITHOUT_ARGUMENTS : WITH_ARGUMENTS, this, types.size());
    List<@Nullable String> defaults = new ArrayList<>();
    declared.stream()
        .dropWhile(one -> one.defaultValue() == null)
        .forEach(one -> defaults.add(one.defaultValue()));
    return new Routine(
        name(),
        types,
        new Routine.Convention(
            declared.stream().map(RoutineDefinition.Parameter::name).toList(),
            defaults,
            declared.stream().anyMatch(RoutineDefinition.Parameter::isVariadic)),
        result,
        new Routine.Traits(definition.volatility(), false, !definition.isStrict()),
        returnsSet()
            ? new Routine.Tabular(method, List.of(new Routine.ResultField(name(), result, null)))
            : new Routine.Scalar(method, null),
        NEVER_LEAVES,
        this);
  }

  /** Its inputs as a body in SQL names them, with these values. */
  public SqlVariables variables(List<@Nullable Object> values) {
    List<RoutineSource.Parameter> inputs =
        parameters.stream().filter(one -> one.mode().isInput()).toList();
    return new SqlVariables() {
      @Override
      public int find(@Nullable String qualifier, String name) {
        return qualifier != null && !qualifier.equals(name())
            ? -1
            : IntStream.range(0, inputs.size())
                .filter(i -> name.equals(inputs.get(i).name()) || name.equals("$" + (i + 1)))
                .findAny()
                .orElse(-1);
      }

      @Override
      public SqlType typeOf(int variable) {
        return inputs.get(variable).type();
      }

      @Override
      public @Nullable Object valueOf(int variable) {
        return variable < values.size() ? values.get(variable) : null;
      }

      @Override
      public Conflict conflict() {
        return Conflict.USE_COLUMN;
      }
    };
  }

  /** The name of its one output, which is then that of its column in FROM. */
  public Optional<String> outputName() {
    List<RoutineDefinition.Parameter> outputs = definition.outputs();
    return outputs.size() == 1
        ? Optional.of(outputs.get(0).name()).filter(name -> !name.isEmpty())
        : Optional.empty();
  }

  @Override
  public long oid() {
    return object.oid();
  }

  @Override
  public String name() {
    return object.name();
  }

  @Override
  public String signature() {
    return argumentTypes().stream()
        .map(SqlType::toString)
        .collect(joining(",", Identifiers.spelled(name()) + "(", ")"));
  }

  @Override
  public String code() {
    return definition.code();
  }

  @Override
  public boolean returnsSet() {
    return definition.returnsSet();
  }

  @Override
  public boolean isProcedure() {
    return definition.isProcedure();
  }

  @Override
  public boolean isTrigger() {
    return definition.resultOid() == Types.TRIGGER.oid();
  }

  @Override
  public SqlType argument(int index) {
    return argumentTypes().get(index);
  }

  @Override
  public boolean isUntyped(int index) {
    return false;
  }

  private List<SqlType> argumentTypes() {
    return parameters.stream()
        .filter(one -> isProcedure() || one.mode().isInput())
        .map(RoutineSource.Parameter::type)
        .toList();
  }

  static @Nullable Object call(
      CallContext context, CallTypes routine, List<@Nullable Object> arguments) {
    return ((Runner) context).run((StoredRoutine) routine, arguments);
  }

  static @Nullable Object callBare(CallContext context, CallTypes routine) {
    return call(context, routine, List.of());
  }

  private static Invoker invokerOf(String name) {
    return new Invoker(
        Arrays.stream(StoredRoutine.class.getDeclaredMethods())
            .filter(method -> method.getName().equals(name))
            .findAny()
            .orElseThrow(),
        null);
  }
}
