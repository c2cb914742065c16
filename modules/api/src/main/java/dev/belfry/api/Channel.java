package dev.belfry.api;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The definition of a retained channel or a change feed, and the handle by which transactions refer
 * to it. It is found in a database by its name. A plain channel needs no definition. Immutable.
 *
 * <p>A retained channel's notifications are flushed with their transaction, whatever the session's
 * {@code synchronous_commit}, and take consecutive positions in commit order.
 */
public final class Channel {
  private static final Retention FEED_RETENTION = Retention.ofBytes(64 << 20);

  private final String name;
  private final @Nullable String table;
  private final Retention retention;

  private Channel(String name, @Nullable String table, Retention retention) {
    this.name = name;
    this.table = table;
    this.retention = retention;
  }

  /**
   * A channel that keeps everything. Fails with {@link SqlState#INVALID_PARAMETER} unless the name
   * has 1 to 63 bytes.
   */
  public static Channel of(String name) {
    return new Channel(Names.checkChannel(name), null, Retention.forever());
  }

  /** A channel that publishes each change to a table as JSON, and keeps the last 64 MB of them. */
  public static Channel feed(String name, Table table) {
    return new Channel(Names.checkChannel(name), table.lookupName(), FEED_RETENTION);
  }

  /** The same channel with another retention. */
  public Channel retain(Retention wanted) {
    if (table == null && wanted.equals(Retention.none())) {
      throw new BelfryException(
          SqlState.INVALID_PARAMETER,
          "invalid retention \"none\" for channel \"%s\", which is not a feed. A plain channel need not be created."
              .formatted(name));
    }
    return new Channel(name, table, wanted);
  }

  /** The name. Case matters. */
  public String name() {
    return name;
  }

  /**
   * The {@linkplain Table#lookupName() look-up name} of the table whose changes it publishes, if it
   * is a feed.
   */
  public Optional<String> table() {
    return Optional.ofNullable(table);
  }

  /** How much it keeps. */
  public Retention retention() {
    return retention;
  }

  /** False only for a feed with {@link Retention#none}. */
  public boolean isRetained() {
    return !retention.equals(Retention.none());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Channel that
        && name.equals(that.name)
        && Objects.equals(table, that.table)
        && retention.equals(that.retention);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name + (table == null ? "" : " for table " + table.replace('\0', '.')) + " retain "
        + retention;
  }
}
