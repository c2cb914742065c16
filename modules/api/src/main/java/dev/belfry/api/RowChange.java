package dev.belfry.api;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * One event of a {@link Feed}. Immutable. Only {@link #applyTo} can fail, with what the map throws.
 */
@ProviderType
public interface RowChange {
  /**
   * {@code insert}, {@code update}, {@code delete}, {@code truncate}, or {@code alter} for a new
   * definition. An update of a primary key is a delete and an insert. Later releases may add
   * others.
   */
  String op();

  /**
   * The primary key's values, in a list that can serve as a map's key: a {@code bytea} is a
   * {@link java.nio.ByteBuffer}. In a table without one it holds the hidden row id. It is empty for
   * an event of the whole table.
   */
  List<Object> key();

  /** The row after an insert or update, whatever its size. */
  Optional<Row> row();

  /** Brings a copy of the table, by key, up to date with this event. */
  void applyTo(Map<List<Object>, Row> copy);
}
