package dev.belfry.api;

import org.jspecify.annotations.Nullable;

/**
 * A component's verdict on itself. Immutable, and no method fails. Its reason is shown to callers
 * who have not logged in, so keep it to a few fixed words, and put addresses and counts in
 * {@link StatusSource#status}.
 */
public final class Health {
  private static final Health UP = new Health("up", "");

  private final String level;
  private final String reason;

  private Health(String level, String reason) {
    this.level = level;
    this.reason = reason;
  }

  /** All is well. */
  public static Health up() {
    return UP;
  }

  /** Something needs attention, and the engine still serves its own clients. */
  public static Health degraded(String reason) {
    return new Health("degraded", reason);
  }

  /** Clients should go elsewhere. */
  public static Health down(String reason) {
    return new Health("down", reason);
  }

  /** One of {@code up}, {@code degraded} and {@code down}. */
  public String level() {
    return level;
  }

  /** Why it is not up, or else empty. */
  public String reason() {
    return reason;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Health that && level.equals(that.level) && reason.equals(that.reason);
  }

  @Override
  public int hashCode() {
    return 31 * level.hashCode() + reason.hashCode();
  }

  @Override
  public String toString() {
    return reason.isEmpty() ? level : level + ": " + reason;
  }
}
