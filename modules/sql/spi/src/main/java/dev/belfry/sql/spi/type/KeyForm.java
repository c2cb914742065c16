package dev.belfry.sql.spi.type;

import org.osgi.annotation.versioning.ConsumerType;

/** Gives a type's values keys that sort as its {@linkplain SqlType#order order} does. */
@ConsumerType
public interface KeyForm {
  /** Values that are equal in that order get the same shapes, in every version of the type. */
  void write(Object value, KeyWriter key);
}
