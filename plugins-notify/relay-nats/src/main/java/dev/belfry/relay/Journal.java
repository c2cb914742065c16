package dev.belfry.relay;

import dev.belfry.api.Bookmark;
import io.nats.client.Connection;
import io.nats.client.JetStreamApiException;
import io.nats.client.JetStreamManagement;
import io.nats.client.JetStreamSubscription;
import io.nats.client.PublishOptions;
import io.nats.client.PushSubscribeOptions;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.api.DeliverPolicy;
import io.nats.client.api.StorageType;
import io.nats.client.api.StreamConfiguration;
import io.nats.client.api.StreamInfo;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.Objects;
import java.util.OptionalLong;

/** The JetStream stream that carries one database's retained channels. Thread-safe. */
final class Journal {
  private static final int STREAM_NOT_FOUND = 10059;
  private static final int STREAM_NAME_IN_USE = 10058;
  private static final int MESSAGE_NOT_FOUND = 10037;

  /**
   * The stream at one moment.
   *
   * @param identity tells it from an earlier one of its name, whose sequence numbers mean nothing
   *     here
   */
  record State(long identity, long firstSequence, long lastSequence) {}

  private final String name;
  private final String subject;
  private final Duration retention;

  Journal(Link link, Duration retention) {
    this.name = "belfry-" + link.token;
    this.subject = "belfry.retained." + link.token;
    this.retention = retention;
  }

  /** Holds the highest position that this database has taken from a sender, or offered as it. */
  static Bookmark seenFrom(long sender) {
    return Bookmark.external("relay.seen." + HexFormat.of().toHexDigits(sender));
  }

  /** Creates the stream unless it exists. One that exists is left as its operator has set it. */
  State open(Connection connection) throws IOException, JetStreamApiException {
    if (!connection.getServerInfo().isJetStreamAvailable()) {
      throw new IOException("retained channels need JetStream. Start nats-server with -js.");
    }
    JetStreamManagement streams = connection.jetStreamManagement();
    try {
      return stateOf(streams.getStreamInfo(name));
    } catch (JetStreamApiException e) {
      rethrowUnless(e, STREAM_NOT_FOUND);
    }
    try {
      return stateOf(streams.addStream(StreamConfiguration.builder()
          .name(name)
          .subjects(subject)
          .description(
              "Belfry's retained channels, " + Long.toHexString(new SecureRandom().nextLong()))
          .storageType(StorageType.File)
          .maxAge(retention)
          .build()));
    } catch (JetStreamApiException e) {
      rethrowUnless(e, STREAM_NAME_IN_USE); // another node was faster
      return stateOf(streams.getStreamInfo(name));
    }
  }

  /** Returns once the server has stored all of it, with the sequence of its first part. */
  long append(Connection connection, Batch batch) throws IOException, JetStreamApiException {
    long first = Long.MAX_VALUE;
    for (Parts.Part part : Parts.of(batch, connection)) {
      PublishOptions options = PublishOptions.builder().messageId(part.id()).build();
      first = Math.min(
          first, connection.jetStream().publish(subject, part.bytes(), options).getSeqno());
    }
    return first;
  }

  /** The {@linkplain #stampOf stamp} of the message that has this sequence now, if any has. */
  OptionalLong stampAt(Connection connection, long sequence)
      throws IOException, JetStreamApiException {
    try {
      return OptionalLong.of(
          stampOf(connection.jetStreamManagement().getMessage(name, sequence).getTime()));
    } catch (JetStreamApiException e) {
      rethrowUnless(e, MESSAGE_NOT_FOUND);
      return OptionalLong.empty();
    }
  }

  /** Tells a message from another that got its sequence after the stream had lost its end. */
  static long stampOf(ZonedDateTime stored) {
    return ChronoUnit.MICROS.between(Instant.EPOCH, stored.toInstant());
  }

  /** The messages after a sequence, in order. The server keeps nothing for this reader. */
  JetStreamSubscription readAfter(Connection connection, long sequence)
      throws IOException, JetStreamApiException {
    ConsumerConfiguration start = ConsumerConfiguration.builder()
        .deliverPolicy(DeliverPolicy.ByStartSequence)
        .startSequence(sequence + 1)
        .build();
    return connection
        .jetStream()
        .subscribe(
            subject,
            PushSubscribeOptions.builder().stream(name)
                .ordered(true)
                .configuration(start)
                .build());
  }

  private static State stateOf(StreamInfo stream) {
    String description = Objects.requireNonNullElse(stream.getConfiguration().getDescription(), "");
    return new State(
        Integer.toUnsignedLong(description.hashCode()),
        stream.getStreamState().getFirstSequence(),
        stream.getStreamState().getLastSequence());
  }

  private static void rethrowUnless(JetStreamApiException failure, int code)
      throws JetStreamApiException {
    if (failure.getApiErrorCode() != code) {
      throw failure;
    }
  }
}
