package dev.belfry.sql.osgi;

import com.google.common.collect.MapMaker;
import dev.belfry.slots.extension.ExtensionStatus;
import dev.belfry.sql.extension.InstalledExtensions;
import dev.belfry.sql.spi.SqlExtension;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import org.osgi.framework.Bundle;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/**
 * Forwards the services that extend SQL. As a predicate it tells whether a bundle's extension is
 * refused, so that the launcher keeps the version before it.
 */
@Component(name = "dev.belfry.sql", immediate = true, service = LongPredicate.class)
public final class ExtensionTracker implements LongPredicate {
  private final Map<SqlExtension, Long> bundleIds = new MapMaker().weakKeys().makeMap();
  private volatile boolean active;

  @Activate
  void activate() {
    active = true;
  }

  /** Those that are there at the start are read at the first statement, and later ones at once. */
  @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
  void addExtension(SqlExtension extension, ServiceReference<?> service) {
    Bundle bundle = service.getBundle();
    bundleIds.put(extension, bundle.getBundleId());
    InstalledExtensions.BUNDLES.put(
        extension,
        List.of(String.valueOf(bundle.getSymbolicName()), bundle.getVersion().toString()));
    InstalledExtensions.add(extension);
    if (active) {
      InstalledExtensions.POINT.current();
    }
  }

  void removeExtension(SqlExtension extension) {
    bundleIds.remove(extension);
    InstalledExtensions.POINT.remove(extension);
    InstalledExtensions.BUNDLES.remove(extension);
  }

  @Override
  public boolean test(long bundleId) {
    return bundleIds.containsValue(bundleId)
        && InstalledExtensions.POINT.statuses().stream()
            .anyMatch(status -> status.state() == ExtensionStatus.State.REFUSED
                && Long.valueOf(bundleId).equals(bundleIds.get(status.extension())));
  }
}
