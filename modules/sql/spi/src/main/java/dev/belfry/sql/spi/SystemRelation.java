package dev.belfry.sql.spi;

import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A relation of {@code pg_catalog} or {@code information_schema} whose rows are computed when a
 * statement reads it. It cannot be written. Many threads read it at once.
 */
@org.osgi.annotation.versioning.ConsumerType
public interface SystemRelation {
  /**
   * One of its columns.
   *
   * @param type the {@linkplain SqlType#name name} of its type, which may be another extension's
   * @param isStarred whether {@code *} stands for it. Those for which it does not come last.
   */
  record Attribute(String name, String type, boolean isStarred) {}

  /** What one statement wants of it. */
  @org.osgi.annotation.versioning.ProviderType
  interface Request {
    /** The positions of the columns that each row must have, in that order. */
    List<Integer> columns();

    /** One of the {@linkplain SystemRelation#keys keys}, if only some of its values are wanted. */
    Optional<String> key();

    /** Those values, all different. Rows with others do no harm, but no row may come twice. */
    List<Object> keyValues();

    /** Takes a row, and keeps its array. */
    void add(@Nullable Object[] row);
  }

  /** Either {@code pg_catalog} or {@code information_schema}. */
  String schema();

  /** Its name. */
  String name();

  /** The number by which clients know it, below 16,384. */
  long oid();

  /** Its columns. */
  List<Attribute> columns();

  /** The columns by whose values it finds rows without making all, the most telling first. */
  default List<String> keys() {
    return List.of();
  }

  /** About how many rows it has for one value of a key, or for null in all. */
  default double likelyRows(@Nullable String key) {
    return key == null ? 100 : 1;
  }

  /** Gives its rows, as the statement's transaction sees them. */
  void read(Request request, CallContext context);
}
