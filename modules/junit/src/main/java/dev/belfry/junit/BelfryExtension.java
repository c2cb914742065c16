package dev.belfry.junit;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.Database;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/** Does the work of {@link BelfryTest}. A test that asks for no database gets none. */
final class BelfryExtension implements ParameterResolver {
  private static final Namespace NAMESPACE = Namespace.create(BelfryExtension.class);

  private static final Map<Class<?>, Function<TestDatabase, Object>> PARAMETERS = Map.of(
      TestDatabase.class, database -> database,
      DataSource.class, TestDatabase::dataSource,
      Connection.class, TestDatabase::connection,
      Database.class, TestDatabase::database);

  /** So that a constructor gets the database of the test that its instance is for. */
  @Override
  public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
    return ExtensionContextScope.TEST_METHOD;
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return PARAMETERS.containsKey(parameter.getParameter().getType());
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    Template.Recipe recipe = recipeOf(context);
    ClassLoader loader = context.getRequiredTestClass().getClassLoader();
    Template template =
        stored(context.getRoot(), recipe, Template.class, same -> Template.migrate(recipe, loader));
    // By its own id, since a store also shows what its parents have.
    TestDatabase database = stored(
        context, context.getUniqueId(), CopiedDatabase.class, id -> new CopiedDatabase(template));
    return requireNonNull(PARAMETERS.get(parameter.getParameter().getType())).apply(database);
  }

  /** That of the nearest annotation, from the method outwards. */
  private static Template.Recipe recipeOf(ExtensionContext context) {
    Optional<BelfryTest> found =
        AnnotationSupport.findAnnotation(context.getElement(), BelfryTest.class);
    return found
        .map(test -> new Template.Recipe(List.of(test.scripts()), List.of(test.migrations())))
        .orElseGet(() -> recipeOf(context.getParent().orElseThrow()));
  }

  @SuppressWarnings("deprecation") // JUnit 5 lacks the method that replaces this one.
  private static <K, V> V stored(
      ExtensionContext context, K key, Class<V> type, Function<K, V> maker) {
    return requireNonNull(context.getStore(NAMESPACE).getOrComputeIfAbsent(key, maker, type));
  }
}
