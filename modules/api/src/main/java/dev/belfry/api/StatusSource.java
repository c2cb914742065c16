package dev.belfry.api;

import java.util.Map;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A component outside the engine that operators should see; see {@link Management#addStatus}. It is
 * asked often and from any thread, so it must be thread-safe and answer from memory. If it throws,
 * it is shown as degraded.
 */
@ConsumerType
@FunctionalInterface
public interface StatusSource {
  /** How it is doing now. */
  Health health();

  /**
   * Its figures and details, by names in {@code snake_case}. A value is a string, a number or a
   * boolean.
   */
  default Map<String, Object> status() {
    return Map.of();
  }

  /** Keeps a source listed. Thread-safe. */
  @ProviderType
  interface Registration extends AutoCloseable {
    /** Removes the source. Does nothing the second time. */
    @Override
    void close();
  }
}
