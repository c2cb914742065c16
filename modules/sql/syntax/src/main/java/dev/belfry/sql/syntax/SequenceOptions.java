package dev.belfry.sql.syntax;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The options of a sequence, as far as they are written.
 *
 * @param numbers one without a value is its default, as in NO MAXVALUE or a bare RESTART
 * @param ownedBy a column's name after that of its table; empty for NONE
 */
public record SequenceOptions(
    Map<Option, OptionalLong> numbers,
    @Nullable TypeName type,
    @Nullable Boolean cycles,
    @Nullable List<String> ownedBy,
    @Nullable QualifiedName name) {
  public static final SequenceOptions NONE = new SequenceOptions(Map.of(), null, null, null, null);

  /** Those that take a number. */
  public enum Option {
    INCREMENT,
    MINVALUE,
    MAXVALUE,
    START,
    RESTART,
    CACHE
  }
}
