package dev.belfry.pgwire;

import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.pgwire.access.Tls;
import dev.belfry.pgwire.network.Options;
import dev.belfry.protocol.message.Framer;
import dev.belfry.protocol.message.Refusal;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.bundle.Header;

/**
 * The settings that a {@link Gateway} reads. All are immutable. A bad value fails the start with
 * {@link dev.belfry.api.SqlState#INVALID_PARAMETER}.
 */
@Header(name = "Belfry-Settings", value = "${@class}")
public final class GatewaySettings {
  /** The port. */
  public static final Setting<Integer> PORT =
      Setting.integer("belfry.port", 5433, 0, 65_535, "The gateway's port; 0 picks a free one.");

  /** The address. */
  public static final Setting<String> LISTEN_ADDRESS = Setting.text(
      "belfry.listen_address", "127.0.0.1", "The gateway's address; 0.0.0.0 is every interface.");

  /** The limit on connections. */
  public static final Setting<Integer> MAX_CONNECTIONS = Setting.integer(
      "belfry.max_connections", 10_000, 1, 1_000_000, "The most authenticated connections.");

  /** The limit on a message. */
  public static final Setting<Long> MAX_MESSAGE_SIZE = Setting.bytes(
      "belfry.max_message_size",
      "64MB",
      Framer.MAX_SMALL_BYTES,
      "The longest message from a client, up to 1GB.");

  /** The limit on logging in. */
  public static final Setting<Duration> AUTHENTICATION_TIMEOUT = Setting.duration(
      "belfry.authentication_timeout", "30s", "The time from connecting to being authenticated.");

  /** The limit on stopping. */
  public static final Setting<Duration> DRAIN_TIMEOUT = Setting.duration(
      "belfry.drain_timeout", "5s", "The time that a stopping gateway gives open transactions.");

  /** The number of event loops. */
  public static final Setting<Integer> GATEWAY_THREADS = Setting.integer(
      "belfry.gateway_threads", 0, 0, 1024, "The event loops; 0 is one for every two cores.");

  /** The certificate, which turns TLS on. */
  public static final Setting<String> TLS_CERTIFICATE =
      Setting.text("belfry.tls_certificate", "", "A PEM file with the server's certificate chain.");

  /** The certificate's key. */
  public static final Setting<String> TLS_KEY =
      Setting.text("belfry.tls_key", "", "A PEM file with its unencrypted PKCS #8 key.");

  /** Whether TLS is the only way in. */
  public static final Setting<Boolean> TLS_REQUIRED =
      Setting.flag("belfry.tls_required", false, "Whether clients without TLS are refused.");

  private static final long MESSAGE_CEILING_BYTES = 1 << 30;

  private GatewaySettings() {}

  static Options check(Settings settings) {
    InetSocketAddress address =
        new InetSocketAddress(settings.get(LISTEN_ADDRESS), settings.get(PORT));
    if (address.isUnresolved()) {
      throw Refusal.BAD_PARAMETER.because("cannot find the address \"%s\" of %s"
          .formatted(address.getHostString(), LISTEN_ADDRESS));
    }
    long maxMessageBytes = settings.get(MAX_MESSAGE_SIZE);
    if (maxMessageBytes > MESSAGE_CEILING_BYTES) {
      throw Refusal.BAD_PARAMETER.because(MAX_MESSAGE_SIZE + " is at most 1GB");
    }
    if (settings.get(AUTHENTICATION_TIMEOUT).isZero()) {
      throw Refusal.BAD_PARAMETER.because(AUTHENTICATION_TIMEOUT + " must be more than 0");
    }
    int loops = settings.get(GATEWAY_THREADS);
    return new Options(
        address,
        settings.get(MAX_CONNECTIONS),
        (int) maxMessageBytes,
        settings.get(AUTHENTICATION_TIMEOUT),
        settings.get(DRAIN_TIMEOUT),
        loops > 0 ? loops : Math.max(1, Runtime.getRuntime().availableProcessors() / 2),
        tls(settings),
        settings.get(TLS_REQUIRED));
  }

  private static @Nullable Tls tls(Settings settings) {
    String certificate = settings.get(TLS_CERTIFICATE);
    String key = settings.get(TLS_KEY);
    if (certificate.isEmpty() && key.isEmpty() && !settings.get(TLS_REQUIRED)) {
      return null;
    }
    if (certificate.isEmpty() || key.isEmpty()) {
      throw Refusal.BAD_PARAMETER.because("TLS needs both " + TLS_CERTIFICATE + " and " + TLS_KEY);
    }
    return new Tls(Path.of(certificate), Path.of(key));
  }
}
