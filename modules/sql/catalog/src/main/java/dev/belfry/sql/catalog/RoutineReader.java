package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.Volatility.VOLATILE;
import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.ANYELEMENT;

import com.google.common.base.CaseFormat;
import dev.belfry.slots.extension.LeaseCount;
import dev.belfry.sql.catalog.Routine.Aggregating;
import dev.belfry.sql.catalog.Routine.Body;
import dev.belfry.sql.catalog.Routine.ResultField;
import dev.belfry.sql.catalog.Routine.Scalar;
import dev.belfry.sql.catalog.Routine.Tabular;
import dev.belfry.sql.catalog.Routine.Traits;
import dev.belfry.sql.spi.CallTypes;
import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.SqlComparison;
import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTableFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.SqlWindowFunction;
import dev.belfry.sql.spi.WindowRows;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds the routines that one annotated method declares. A malformed one is refused with the reason.
 */
final class RoutineReader {
  private static final Traits NOTHING_ASSUMED = new Traits(VOLATILE, false, false);
  private static final Pattern OPERATOR = Pattern.compile("[-+*/<>=~!@#%^&|`?]{1,63}");

  private final Method method;
  private final SqlExtension extension;
  private final LeaseCount leases;
  private final JavaTypes types;
  private final CatalogBuilder catalog;
  private final Traits traits;

  RoutineReader(Method method, SqlExtension extension, LeaseCount leases, CatalogBuilder catalog) {
    this.method = method;
    this.extension = extension;
    this.leases = leases;
    this.types = new JavaTypes(catalog.types, catalog.typesByClass, ANYELEMENT);
    this.catalog = catalog;
    this.traits = traitsOf(method);
  }

  void read() {
    try {
      readIf(SqlFunction.class, this::function);
      readIf(SqlOperator.class, this::operator);
      readIf(SqlComparison.class, marker -> comparison());
      readIf(SqlCast.class, this::cast);
      readIf(SqlAggregate.class, this::aggregate);
      readIf(SqlWindowFunction.class, this::windowFunction);
      readIf(SqlTableFunction.class, this::tableFunction);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "%s.%s: %s"
              .formatted(method.getDeclaringClass().getName(), method.getName(), e.getMessage()),
          e);
    }
  }

  private <A extends Annotation> void readIf(Class<A> kind, Consumer<A> reader) {
    A annotation = method.getAnnotation(kind);
    if (annotation != null) {
      reader.accept(annotation);
    }
  }

  private void function(SqlFunction function) {
    names(function.value()).forEach(name -> catalog.addFunction(scalar(name, null)));
  }

  private void operator(SqlOperator operator) {
    String prefix = operator.prefixFunction();
    Routine routine = scalar(operator.value(), prefix.isEmpty() ? null : prefix);
    int operands = routine.parameters().size();
    require(
        OPERATOR.matcher(routine.name()).matches(),
        quote(routine.name()) + " is no operator's symbol");
    require(operands == 1 || operands == 2, "an operator has one or two operands");
    catalog.addOperator(routine);
  }

  private void comparison() {
    requireFixedTypes();
    Routine routine = scalar("compare", null);
    require(
        routine.parameters().size() == 2 && method.getReturnType() == int.class,
        "a comparison takes two values and returns an int");
    routine
        .parameters()
        .forEach(type -> require(type.order().isPresent(), "type " + type + " has no order"));
    catalog.addComparison(routine);
  }

  private void cast(SqlCast cast) {
    requireFixedTypes();
    Routine routine = scalar("cast", null);
    require(
        routine.parameters().size() == 1
            && routine.parameters().get(0) != routine.result()
            && routine.parameters().get(0).category() != SqlType.Category.PSEUDO
            && routine.result().category() != SqlType.Category.PSEUDO,
        "a cast takes one value and returns one of another type");
    catalog.addCast(routine, cast.value());
  }

  private void aggregate(SqlAggregate aggregate) {
    require(
        types.parametersOf(method, false).isEmpty(), "an aggregate's arguments are those of add");
    List<Method> adds = stateMethods("add");
    List<Method> results = stateMethods("result");
    boolean takesDirect = aggregate.kind() == SqlAggregate.Kind.ORDERED_SET;
    require(
        !adds.isEmpty()
            && results.size() == 1
            && (takesDirect || types.parametersOf(results.get(0), false).isEmpty()),
        method.getReturnType().getName() + " needs the public methods add(...) and result()");
    Optional<Method> merge = stateMethods("merge").stream()
        .filter(one -> one.getParameterCount() == 1
            && one.getParameterTypes()[0].isAssignableFrom(method.getReturnType()))
        .findAny();
    List<JavaTypes> variants = aggregate.forEach().length == 0
        ? List.of(types)
        : Arrays.stream(aggregate.forEach()).map(types::withObjectAs).toList();
    for (JavaTypes variant : variants) {
      SqlType element = aggregate.forEach().length == 0 ? null : variant.anyType();
      List<SqlType> direct = variant.parametersOf(results.get(0), false);
      for (Method add : adds) {
        Body body = new Aggregating(
            aggregate.kind(),
            javaMethod(element),
            new JavaMethod(add, null, element),
            merge.map(one -> new JavaMethod(one, null, element)).orElse(null),
            new JavaMethod(results.get(0), null, element),
            direct.size(),
            aggregate.inScan().length == 0 ? null : aggregate.inScan()[0]);
        List<SqlType> parameters = Stream.concat(
                direct.stream(), variant.parametersOf(add, traits.acceptsNull()).stream())
            .toList();
        Routine.Convention convention =
            takesDirect ? Routine.Convention.POSITIONAL : JavaTypes.conventionOf(add);
        for (String name : names(aggregate.value())) {
          catalog.addFunction(
              routine(name, parameters, convention, variant.resultOf(results.get(0)), body));
        }
      }
    }
  }

  private void windowFunction(SqlWindowFunction function) {
    require(
        method.getParameterCount() > 0 && method.getParameterTypes()[0] == WindowRows.class,
        "a window function takes a WindowRows first");
    for (String name : names(function.value())) {
      catalog.addFunction(
          routine(name, types.resultOf(method), new Routine.Windowed(javaMethod(null))));
    }
  }

  private void tableFunction(SqlTableFunction function) {
    require(method.getReturnType() == Iterator.class, "a table function returns an Iterator");
    for (String name : names(function.value())) {
      List<ResultField> columns = columnsOf(JavaTypes.itemOf(method.getGenericReturnType()), name);
      require(!columns.isEmpty(), "a table function has at least one column");
      catalog.addFunction(
          routine(name, columns.get(0).type(), new Tabular(javaMethod(null), columns)));
    }
  }

  /** A record that is the value of a type is one column. */
  private List<ResultField> columnsOf(Type item, String function) {
    if (item instanceof Class<?> row && row.isRecord() && !catalog.typesByClass.containsKey(row)) {
      return Arrays.stream(row.getRecordComponents())
          .map(RecordComponent::getAccessor)
          .map(accessor -> new ResultField(
              sqlName(accessor), types.resultOf(accessor), new JavaMethod(accessor, null, null)))
          .toList();
    }
    return List.of(new ResultField(function, types.of(item, method), null));
  }

  private Routine scalar(String name, @Nullable String prefixFunction) {
    return routine(name, types.resultOf(method), new Scalar(javaMethod(null), prefixFunction));
  }

  private Routine routine(String name, SqlType result, Body body) {
    List<SqlType> parameters = types.parametersOf(method, traits.acceptsNull());
    return routine(name, parameters, JavaTypes.conventionOf(method), result, body);
  }

  private Routine routine(
      String name,
      List<SqlType> parameters,
      Routine.Convention convention,
      SqlType result,
      Body body) {
    require(
        result != Types.ANY
            && (!Signature.isPolymorphic(result)
                || parameters.stream()
                    .filter(Signature::isPolymorphic)
                    .map(TypeBinding::isCompatibleFamily)
                    .anyMatch(family -> family == TypeBinding.isCompatibleFamily(result))),
        "its result has any type, and no argument says which");
    return new Routine(name, parameters, convention, result, traits, body, leases, null);
  }

  private void requireFixedTypes() {
    List<Class<?>> taken = List.of(method.getParameterTypes());
    require(
        !taken.contains(SqlType.class) && !taken.contains(CallTypes.class),
        "its types are fixed, so it is not told them");
  }

  private JavaMethod javaMethod(@Nullable SqlType element) {
    boolean isStatic = Modifier.isStatic(method.getModifiers());
    require(
        isStatic || method.getDeclaringClass().isInstance(extension),
        "it is neither static nor a method of the extension");
    return new JavaMethod(method, isStatic ? null : extension, element);
  }

  private List<Method> stateMethods(String name) {
    return Arrays.stream(method.getReturnType().getMethods())
        .filter(one ->
            one.getName().equals(name) && !one.isBridge() && !Modifier.isStatic(one.getModifiers()))
        .toList();
  }

  private List<String> names(String[] given) {
    List<String> names = given.length == 0 ? List.of(sqlName(method)) : List.of(given);
    names.forEach(CatalogBuilder::checkName);
    return names;
  }

  private static String sqlName(Method method) {
    return CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, method.getName());
  }

  private static Traits traitsOf(Method method) {
    SqlTraits own = method.getAnnotation(SqlTraits.class);
    SqlTraits given = own != null ? own : method.getDeclaringClass().getAnnotation(SqlTraits.class);
    return given == null
        ? NOTHING_ASSUMED
        : new Traits(given.volatility(), given.quick(), given.acceptsNull());
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new IllegalArgumentException(problem);
    }
  }
}
