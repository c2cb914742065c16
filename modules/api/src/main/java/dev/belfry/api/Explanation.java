package dev.belfry.api;

import org.osgi.annotation.versioning.ProviderType;

/** What a scan did when it was run. Immutable, and no method fails. */
@ProviderType
public interface Explanation {
  /** One row, with columns that name the index and count primitive scans, pages read and rows. */
  Report summary();

  /** A row for each worker, with its share of the same counts. */
  Report workers();
}
