package dev.belfry.relay;

import com.google.common.hash.Hashing;
import dev.belfry.api.Bookmark;
import io.nats.client.Connection;
import io.nats.client.JetStreamApiException;
import io.nats.client.JetStreamManagement;
import io.nats.client.JetStreamSubscription;
import io.nats.client.PublishOptions;
import io.nats.client.PushSubscribeOptions;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.api.DeliverPolicy;
import io.nats.client.api.MessageInfo;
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
import java.util.Optional;

/** The JetStream stream that carries one database's retained channels. Thread-safe. */
final class RetainedStream {
  private static final int STREAM_NOT_FOUND = 10059;
  private static final int STREAM_NAME_IN_USE = 10058;
  private static final int MESSAGE_NOT_FOUND = 10037;
  private static final int NOT_ENABLED_FOR_ACCOUNT = 10039;

  /** The server, or this account on it, has no JetStream. */
  static final class NoJetStream extends IOException {
    private static final long serialVersionUID = 1;

    NoJetStream(String remedy) {
      super("retained channels need JetStream. " + remedy);
    }
  }

  /** Where the parts of a batch were stored, and the {@link #fingerprintAt} of the last. */
  record Stored(long firstSequence, long lastSequence, long fingerprint) {}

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

  RetainedStream(RelayedDatabase relayed, Duration retention) {
    this.name = "belfry-" + relayed.token;
    this.subject = "belfry.retained." + relayed.token;
    this.retention = retention;
  }

  /** Holds the highest position that this database has taken from a sender, or offered as it. */
  static Bookmark seenFrom(long sender) {
    return Bookmark.external("relay.seen." + HexFormat.of().toHexDigits(sender));
  }

  /** Creates the stream unless it exists. One that exists is left as its operator has set it. */
  State open(Connection connection) throws IOException, JetStreamApiException {
    if (!connection.getServerInfo().isJetStreamAvailable()) {
      throw new NoJetStream("Start nats-server with -js.");
    }
    JetStreamManagement streams = connection.jetStreamManagement();
    try {
      return stateOf(streams.getStreamInfo(name));
    } catch (JetStreamApiException e) {
      if (e.getApiErrorCode() == NOT_ENABLED_FOR_ACCOUNT) {
        throw new NoJetStream("Enable it for the account that the relay logs in to.");
      }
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

  /** Returns once the server has stored all of it. */
  Stored append(Connection connection, Batch batch) throws IOException, JetStreamApiException {
    Stored stored = new Stored(Long.MAX_VALUE, 0, 0);
    for (BatchParts.Part part : BatchParts.of(batch, connection)) {
      PublishOptions options = PublishOptions.builder().messageId(part.id()).build();
      long sequence =
          connection.jetStream().publish(subject, part.bytes(), options).getSeqno();
      stored = new Stored(
          Math.min(stored.firstSequence(), sequence), sequence, fingerprintOf(part.id()));
    }
    return stored;
  }

  /** The {@linkplain #stampOf stamp} of the message that has this sequence now, if any has. */
  Optional<Long> stampAt(Connection connection, long sequence)
      throws IOException, JetStreamApiException {
    return messageAt(connection, sequence).map(message -> stampOf(message.getTime()));
  }

  /** A hash of that message's id, which unlike the stamp is known to its sender. */
  Optional<Long> fingerprintAt(Connection connection, long sequence)
      throws IOException, JetStreamApiException {
    return messageAt(connection, sequence)
        .map(MessageInfo::getHeaders)
        .map(headers -> headers.getFirst("Nats-Msg-Id"))
        .map(RetainedStream::fingerprintOf);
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

  private Optional<MessageInfo> messageAt(Connection connection, long sequence)
      throws IOException, JetStreamApiException {
    try {
      return Optional.of(connection.jetStreamManagement().getMessage(name, sequence));
    } catch (JetStreamApiException e) {
      rethrowUnless(e, MESSAGE_NOT_FOUND);
      return Optional.empty();
    }
  }

  private static long fingerprintOf(String messageId) {
    return Hashing.farmHashFingerprint64().hashUnencodedChars(messageId).asLong() >>> 1;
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
