package dev.belfry.sql.spi;

import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** A statement of a routine. It is planned again when its tables or its variables' types change. */
@ProviderType
public interface PreparedSql {
  /** Starts it. A query's rows are computed as they are read. */
  SqlRows run(SqlVariables variables);

  /**
   * Opens a cursor of the session on it, and returns the cursor's name.
   *
   * @param name null for a new one
   * @param scrolls whether it can go back; null if nothing was said
   */
  String openCursor(SqlVariables variables, @Nullable String name, @Nullable Boolean scrolls);
}
