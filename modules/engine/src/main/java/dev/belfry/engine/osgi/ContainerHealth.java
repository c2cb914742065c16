package dev.belfry.engine.osgi;

import static java.util.stream.Collectors.joining;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Health;
import dev.belfry.api.StatusSource;
import dev.belfry.engine.settings.EngineSettings;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;

/** What is wrong around the engine. Its reasons are public, and their details are not. */
record ContainerHealth(BundleContext context, BundleFaults faults, EngineSettings settings)
    implements StatusSource {
  static final String NAME = "container";

  private record Problem(String name, String reason, String details) {}

  @Override
  public Health health() {
    String reasons = problems().map(Problem::reason).collect(joining("; "));
    return reasons.isEmpty() ? Health.up() : Health.degraded(reasons);
  }

  @Override
  public Map<String, Object> status() {
    Map<String, Object> details = new LinkedHashMap<>();
    problems().forEach(problem -> details.put(problem.name(), problem.details()));
    return details;
  }

  private Stream<Problem> problems() {
    Map<?, ?> launcher = launcherProblems();
    return Stream.of(
            new Problem("gateway", "the gateway is stopped", text(launcher.get("gateway"))),
            new Problem("jars", "a jar could not be deployed", text(launcher.get("jars"))),
            new Problem(
                "components",
                "a component has failed",
                Stream.concat(faults.failedComponents(), publishedFailures())
                    .collect(joining("; "))),
            new Problem(
                "plugins",
                "a plugin has failed",
                faults.failedPlugins(plugin -> true).collect(joining("; "))),
            new Problem(
                "configuration", "a configuration was refused", settings.configurationFault()))
        .filter(problem -> !problem.details().isEmpty());
  }

  /** A server that cannot start publishes the reason. */
  private Stream<String> publishedFailures() {
    return services(BelfryException.class, null)
        .map(failure -> text(failure.getProperty(Constants.SERVICE_DESCRIPTION)));
  }

  private Map<?, ?> launcherProblems() {
    Object launcher = services(Supplier.class, "(belfry.entry=problems)")
        .findAny()
        .map(context::getService)
        .orElse(null);
    return launcher instanceof Supplier<?> problems && problems.get() instanceof Map<?, ?> found
        ? found
        : Map.of();
  }

  private <S> Stream<ServiceReference<S>> services(Class<S> type, @Nullable String filter) {
    try {
      return context.getServiceReferences(type, filter).stream();
    } catch (InvalidSyntaxException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private static String text(@Nullable Object value) {
    return Objects.toString(value, "");
  }
}
