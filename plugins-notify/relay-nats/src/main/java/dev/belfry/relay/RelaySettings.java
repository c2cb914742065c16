package dev.belfry.relay;

import com.google.common.base.Splitter;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import java.time.Duration;
import java.util.List;
import org.osgi.annotation.bundle.Header;

/** The settings that a {@link Relay} reads. All are immutable, and a bad value fails its start. */
@Header(name = "Belfry-Settings", value = "${@class}")
public final class RelaySettings {
  /** The servers, which turn the relay on. */
  public static final Setting<String> URL = Setting.text(
      "belfry.relay",
      "",
      "A nats:// or tls:// URL, or several of one cluster with commas; empty for no relay.");

  /** The channels that are shared. */
  public static final Setting<String> CHANNELS = Setting.text(
      "belfry.relay_channels",
      "%",
      "The names and patterns of the channels that are shared, with commas.");

  /** The databases whose channels are shared. */
  public static final Setting<String> DATABASES = Setting.text(
      "belfry.relay_databases", "belfry", "The databases whose channels are shared, with commas.");

  /** The longest outage that retained channels bridge. */
  public static final Setting<Duration> RETENTION = Setting.duration(
      "belfry.relay_retention",
      "7d",
      "How long a stream that this node creates keeps notifications; 0 is for ever.");

  /** The login. */
  public static final Setting<String> CREDENTIALS = Setting.text(
      "belfry.relay_credentials",
      "",
      "A NATS credentials file, or a file with an NKey seed, USER:PASSWORD or a token.");

  /** Whom to trust. */
  public static final Setting<String> TLS_CA = Setting.text(
      "belfry.relay_tls_ca",
      "",
      "A PEM file with the authorities to trust, in place of the JVM's.");

  /** This node's certificate. */
  public static final Setting<String> TLS_CERTIFICATE = Setting.text(
      "belfry.relay_tls_certificate",
      "",
      "A PEM file with this node's certificate chain, if NATS asks for one.");

  /** The certificate's key. */
  public static final Setting<String> TLS_KEY =
      Setting.text("belfry.relay_tls_key", "", "A PEM file with its unencrypted PKCS #8 key.");

  private RelaySettings() {}

  /** Refuses a change that would keep the relay from starting. It connects to nothing. */
  static void check(Settings settings) {
    if (!settings.get(URL).isBlank()) {
      var unusedChannels = new SharedChannels(settings);
      var unusedDatabases = list(settings, DATABASES);
      var unusedConnection = new SharedConnection(settings);
    }
  }

  /** The items of a list with commas, of which there must be one at least. */
  static List<String> list(Settings settings, Setting<String> setting) {
    List<String> items = Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToStream(settings.get(setting))
        .distinct()
        .toList();
    if (items.isEmpty()) {
      throw invalid(setting, "it is empty");
    }
    return items;
  }

  /** Never quotes the value, which may hold a password. */
  static BelfryException invalid(Setting<?> setting, String problem) {
    return new BelfryException(SqlState.INVALID_PARAMETER, "invalid " + setting + ": " + problem);
  }
}
