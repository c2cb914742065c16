package dev.belfry.api;

import org.osgi.annotation.versioning.ProviderType;

/** The outcome of {@link WriteTransaction#tryInsert}. Immutable, and no method fails. */
@ProviderType
public interface Insertion {
  /** Whether the row went in. */
  boolean inserted();

  /** The row as it was stored, with its defaults, or else the row that stands in its way. */
  Row row();

  /** The row that was offered, with its defaults. */
  Row proposed();
}
