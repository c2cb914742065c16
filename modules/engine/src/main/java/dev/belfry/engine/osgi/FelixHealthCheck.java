package dev.belfry.engine.osgi;

import static org.osgi.service.component.annotations.ReferenceCardinality.OPTIONAL;
import static org.osgi.service.component.annotations.ReferencePolicy.DYNAMIC;

import dev.belfry.api.Belfry;
import dev.belfry.api.Report;
import org.apache.felix.hc.api.FormattingResultLog;
import org.apache.felix.hc.api.HealthCheck;
import org.apache.felix.hc.api.Result;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.bundle.Header;
import org.osgi.framework.Constants;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * Offers {@code Management.health} to Apache Felix Health Checks. It is loaded only on request, so
 * a container without them never misses their package.
 */
@Component(property = {HealthCheck.NAME + "=Belfry", HealthCheck.TAGS + "=belfry"})
@Header(name = Constants.DYNAMICIMPORT_PACKAGE, value = "org.apache.felix.hc.api")
public final class FelixHealthCheck implements HealthCheck {
  @Reference(cardinality = OPTIONAL, policy = DYNAMIC)
  private volatile @Nullable Belfry engine;

  /** For Declarative Services. */
  public FelixHealthCheck() {}

  @Override
  public Result execute() {
    Belfry belfry = engine;
    if (belfry == null) {
      return new Result(Result.Status.CRITICAL, "the engine is not running");
    }
    FormattingResultLog log = new FormattingResultLog();
    Report health = belfry.management().health();
    for (int row = 0; row < health.rows().size(); row++) {
      Object component = health.get(row, "component");
      Object reason = health.get(row, "reason");
      switch (String.valueOf(health.get(row, "health"))) {
        case "up" -> log.info("{} is up", component);
        case "degraded" -> log.warn("{} is degraded: {}", component, reason);
        default -> log.critical("{} is down: {}", component, reason);
      }
    }
    return new Result(log);
  }
}
