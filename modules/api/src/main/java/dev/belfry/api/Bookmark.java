package dev.belfry.api;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The name under which a database stores one position. Transactions read and write it like a row,
 * so it commits together with the work that it records. Immutable. A bad name fails with
 * {@link SqlState#INVALID_NAME}, and a bad channel with {@link SqlState#INVALID_PARAMETER}.
 */
public final class Bookmark {
  private final @Nullable String channel;
  private final String name;

  private Bookmark(@Nullable String channel, String name) {
    this.channel = channel;
    this.name = Names.check("a subscription or bookmark", name);
  }

  /**
   * A named subscription: how far one consumer has processed a retained channel. It exists once a
   * position is stored, goes with its channel, and does not hold retention back. The name has 1 to
   * 255 bytes.
   */
  public static Bookmark subscription(String channel, String name) {
    return new Bookmark(Names.checkChannel(channel), name);
  }

  /** A position in something outside Belfry, such as a broker's stream. */
  public static Bookmark external(String name) {
    return new Bookmark(null, name);
  }

  /** The channel, if this is a subscription. */
  public Optional<String> channel() {
    return Optional.ofNullable(channel);
  }

  /** The name, which is unique within its channel or among the external ones. */
  public String name() {
    return name;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bookmark that
        && name.equals(that.name)
        && Objects.equals(channel, that.channel);
  }

  @Override
  public int hashCode() {
    return Objects.hash(channel, name);
  }

  @Override
  public String toString() {
    return channel == null
        ? "bookmark \"%s\"".formatted(name)
        : "subscription \"%s\" of channel \"%s\"".formatted(name, channel);
  }
}
