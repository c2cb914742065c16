package dev.belfry.sql.spi;

import dev.belfry.sql.spi.type.SqlType;
import org.osgi.annotation.versioning.ProviderType;

/** The actual types in one call of a routine, which gets them by taking one of these. Immutable. */
@ProviderType
public interface CallTypes {
  /**
   * The type of an argument, counted from 0. Each item of a {@link Variadic} list counts as one.
   */
  SqlType argument(int index);

  /** Whether an argument is a bare literal, which was taken for text for want of a type. */
  boolean isUntyped(int index);

  /** The type of the result. For a {@code record}, that is what the call's column list says. */
  SqlType result();
}
