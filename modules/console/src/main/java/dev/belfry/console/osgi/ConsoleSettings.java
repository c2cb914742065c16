package dev.belfry.console.osgi;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import java.net.InetSocketAddress;
import java.util.List;
import org.osgi.annotation.bundle.Header;

/** The settings that the console reads when it starts. */
@Header(name = "Belfry-Settings", value = "${@class}")
public final class ConsoleSettings {
  public static final Setting<Boolean> ENABLED = Setting.flag(
      "belfry.console", true, "Whether serve opens the port of the console, metrics and health.");

  public static final Setting<Integer> PORT = Setting.integer(
      "belfry.console_port", 8433, 0, 65_535, "The console's port; 0 picks a free one.");

  public static final Setting<String> ADDRESS = Setting.text(
      "belfry.console_address", "127.0.0.1", "The console's address; 0.0.0.0 is every interface.");

  public static final Setting<String> HOSTS = Setting.text(
      "belfry.console_hosts", "", "The console's host names besides localhost, with commas.");

  private ConsoleSettings() {}

  /** Refuses what would keep the console from opening on any port. */
  static void check(Settings settings) {
    if (new InetSocketAddress(settings.get(ADDRESS), 0).isUnresolved()) {
      throw new BelfryException(
          SqlState.INVALID_PARAMETER,
          "cannot find the address \"%s\" of %s".formatted(settings.get(ADDRESS), ADDRESS));
    }
  }

  static List<Object> valuesIn(Settings settings) {
    return List.of(
        settings.get(ENABLED), settings.get(PORT), settings.get(ADDRESS), settings.get(HOSTS));
  }
}
