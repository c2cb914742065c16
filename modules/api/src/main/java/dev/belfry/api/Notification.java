package dev.belfry.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One message that a committed transaction published on a channel. Immutable. */
public final class Notification {
  /** The longest channel name, in bytes of UTF-8. */
  public static final int MAX_CHANNEL_BYTES = 63;

  /** The longest payload, in bytes. */
  public static final int MAX_PAYLOAD_BYTES = 1 << 20;

  private final String channel;
  private final byte[] payload;
  private final int senderId;

  private Notification(String channel, byte[] payload, int senderId) {
    this.channel = Objects.requireNonNull(channel, "channel");
    this.payload = payload;
    this.senderId = senderId;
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

  /** The id of the session that sent it. */
  public int senderId() {
    return senderId;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Notification that
        && senderId == that.senderId
        && channel.equals(that.channel)
        && Arrays.equals(payload, that.payload);
  }

  @Override
  public int hashCode() {
    return Objects.hash(channel, Arrays.hashCode(payload), senderId);
  }

  @Override
  public String toString() {
    return "\"" + payload() + "\" on " + channel + " from session " + senderId;
  }
}
