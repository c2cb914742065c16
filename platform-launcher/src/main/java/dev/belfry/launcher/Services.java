package dev.belfry.launcher;

import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;

/** The launcher's side of the service registry. Its own services go by {@code belfry.entry}. */
record Services(BundleContext context) {
  static final String ENTRY = "belfry.entry";

  <T> void publish(Class<T> type, T service, String entry) {
    context.registerService(type, service, FrameworkUtil.asDictionary(Map.of(ENTRY, entry)));
  }

  <T> Optional<T> get(Class<T> type, @Nullable String filter) {
    return find(type.getName(), filter).map(context::getService).map(type::cast);
  }

  /** Finds a service even if its type is one that the launcher cannot load. */
  Optional<ServiceReference<?>> find(String type, @Nullable String filter) {
    try {
      ServiceReference<?>[] found = context.getAllServiceReferences(type, filter);
      return found == null ? Optional.empty() : Optional.of(found[0]);
    } catch (InvalidSyntaxException e) {
      throw new IllegalArgumentException(e);
    }
  }
}
