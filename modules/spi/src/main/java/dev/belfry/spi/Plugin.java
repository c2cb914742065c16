package dev.belfry.spi;

import dev.belfry.api.Setting;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A candidate for one of the engine's slots. It is a stateless factory, found as an OSGi service or
 * through {@link java.util.ServiceLoader}, and any thread may call it.
 */
@ConsumerType
public interface Plugin {
  /** The namespace of the OSGi capability that {@link ProvidesPlugin} declares. */
  String NAMESPACE = "dev.belfry.plugin";

  /** The name that users choose it by, unique within its slot. */
  String name();

  /** The settings that it reads. */
  default List<Setting<?>> settings() {
    return List.of();
  }
}
