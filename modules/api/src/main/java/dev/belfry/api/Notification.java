package dev.belfry.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One message that a committed transaction published on a channel. Immutable. Reading one never
 * fails, and its factories check no limit: publishing does.
 */
public final class Notification {
  /** The longest channel name, in bytes of UTF-8. */
  public static final int MAX_CHANNEL_BYTES = 63;

  /** The longest payload, in bytes. */
  public static final int MAX_PAYLOAD_BYTES = 1 << 20;

  /** The longest origin, in bytes of UTF-8. */
  public static final int MAX_ORIGIN_BYTES = 255;

  private final String channel;
  private final byte[] payload;
  private final int senderId;
  private final @Nullable String origin;
  private final boolean retained;
  private final long position;
  private final boolean endsCommit;

  private Notification(String channel, byte[] payload, int senderId) {
    this(channel, payload, senderId, null, false, 0, false);
  }

  private Notification(
      String channel,
      byte[] payload,
      int senderId,
      @Nullable String origin,
      boolean retained,
      long position,
      boolean endsCommit) {
    this.channel = Objects.requireNonNull(channel, "channel");
    this.payload = payload;
    this.senderId = senderId;
    this.origin = origin;
    this.retained = retained;
    this.position = position;
    this.endsCommit = endsCommit;
  }

  /** A notification with a text payload, as a test of a callback might need. */
  public static Notification of(String channel, String payload, int senderId) {
    return new Notification(channel, payload.getBytes(UTF_8), senderId);
  }

  /** A notification whose payload is a copy of a range of {@code bytes}. */
  public static Notification of(
      String channel, byte[] bytes, int offset, int length, int senderId) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    return new Notification(channel, Arrays.copyOfRange(bytes, offset, offset + length), senderId);
  }

  /** A copy that was {@linkplain WriteTransaction#forward forwarded} from {@code source}. */
  public Notification withOrigin(String source) {
    return new Notification(channel, payload, senderId, source, retained, position, endsCommit);
  }

  /** A copy from a retained channel, with a position or with 0 for none. */
  public Notification retainedAt(long at, boolean lastOfCommit) {
    return new Notification(channel, payload, senderId, origin, true, at, lastOfCommit);
  }

  /** The channel's name. Case matters. */
  public String channel() {
    return channel;
  }

  /** The payload as UTF-8 text, empty if there was none. Other bytes read as U+FFFD. */
  public String payload() {
    return new String(payload, UTF_8);
  }

  /** A copy of the payload, exactly as it was sent. */
  public byte[] payloadBytes() {
    return payload.clone();
  }

  /** The payload's length in bytes. */
  public int payloadLength() {
    return payload.length;
  }

  /** The id of the session that sent it. */
  public int senderId() {
    return senderId;
  }

  /** The mark that {@link WriteTransaction#forward} gave it, if it was forwarded. */
  public Optional<String> origin() {
    return Optional.ofNullable(origin);
  }

  /** Whether its channel has kept it, however it is being received. */
  public boolean isRetained() {
    return retained;
  }

  /**
   * Its position in its channel, from 1, if the session {@linkplain WriteTransaction#listenFrom
   * listens from a position}. Otherwise it is 0.
   */
  public long position() {
    return position;
  }

  /** Whether it has a position, and is the last that its transaction sent on its channel. */
  public boolean endsCommit() {
    return endsCommit;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Notification that
        && senderId == that.senderId
        && position == that.position
        && retained == that.retained
        && endsCommit == that.endsCommit
        && Objects.equals(origin, that.origin)
        && channel.equals(that.channel)
        && Arrays.equals(payload, that.payload);
  }

  @Override
  public int hashCode() {
    return Objects.hash(channel, Arrays.hashCode(payload), senderId);
  }

  @Override
  public String toString() {
    return "\"" + payload() + "\" on " + channel + (position == 0 ? "" : " at " + position)
        + " from session " + senderId;
  }
}
