package dev.belfry.raft;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What an operator has set.
 *
 * @param members addresses by name, in the order of the names
 */
record ClusterSettings(
    String node, Map<String, String> members, Path secret, Duration timeout, long logBytes) {
  /** The engine declares it, since it decides which log there is. */
  private static final Setting<String> MEMBERS = Setting.text("belfry.cluster", "", "");

  private static final Setting<String> NODE =
      Setting.text("belfry.node", "", "Which of the members in belfry.cluster this one is.");
  private static final Setting<String> SECRET = Setting.text(
      "belfry.cluster_secret", "", "The file with the secret that a cluster's members share.");
  private static final Setting<Duration> TIMEOUT = Setting.duration(
      "belfry.cluster_timeout",
      "1s",
      "How long a leader may be silent or without a majority before it is replaced.");
  private static final Setting<Long> LOG_SIZE = Setting.bytes(
      "belfry.cluster_log_size",
      "64MB",
      64 << 10,
      "How much of the cluster's log is kept for members that are behind; beyond it they get a copy.");

  static final List<Setting<?>> ALL = List.of(NODE, SECRET, TIMEOUT, LOG_SIZE);

  private static final Duration MIN_TIMEOUT = Duration.ofMillis(100);
  private static final Duration MAX_TIMEOUT = Duration.ofMinutes(1);
  static final int MAX_MEMBERS = 15;

  static ClusterSettings of(Settings settings) {
    Map<String, String> members = parseMembers(settings.get(MEMBERS));
    String node = settings.get(NODE).strip();
    Duration timeout = settings.get(TIMEOUT);
    if (!members.containsKey(node)) {
      throw invalid("%s must be one of the members in %s, %s, and not \"%.80s\""
          .formatted(NODE, MEMBERS, members.keySet(), node));
    } else if (settings.get(SECRET).isBlank()) {
      throw invalid(SECRET + " must name a file with a secret that all members share");
    } else if (timeout.compareTo(MIN_TIMEOUT) < 0 || timeout.compareTo(MAX_TIMEOUT) > 0) {
      throw invalid(TIMEOUT + " must be from 100ms to 1min");
    }
    return new ClusterSettings(
        node, members, Path.of(settings.get(SECRET)), timeout, settings.get(LOG_SIZE));
  }

  /** The names of the other members. */
  List<String> others() {
    return members.keySet().stream().filter(name -> !name.equals(node)).toList();
  }

  static void check(String member, String address) {
    if (!member.matches("[A-Za-z0-9_.-]{1,63}")) {
      throw invalid(
          "a member's name is 1 to 63 letters, digits and _.-, not \"%.80s\"".formatted(member));
    }
    if (!isAddress(address)) {
      throw invalid("the address of member \"%s\" must be HOST:PORT, not \"%.80s\""
          .formatted(member, address));
    }
  }

  private static Map<String, String> parseMembers(String text) {
    Map<String, String> members = new TreeMap<>();
    for (String item : Splitter.on(',').trimResults().split(text)) {
      List<String> parts = Splitter.on('=').trimResults().limit(2).splitToList(item);
      if (parts.size() != 2) {
        throw invalid("%s lists members as a=HOST:PORT,b=HOST:PORT, not as \"%.80s\""
            .formatted(MEMBERS, item));
      }
      check(parts.get(0), parts.get(1));
      if (members.containsValue(parts.get(1)) || members.put(parts.get(0), parts.get(1)) != null) {
        throw invalid("%s repeats the name or the address of \"%s\"".formatted(MEMBERS, item));
      } else if (members.size() > MAX_MEMBERS) {
        throw invalid("a cluster has at most " + MAX_MEMBERS + " members");
      }
    }
    return Collections.unmodifiableMap(members);
  }

  private static boolean isAddress(String address) {
    try {
      HostAndPort parsed = HostAndPort.fromString(address).requireBracketsForIPv6();
      return parsed.getPortOrDefault(0) > 0 && parsed.getHost().matches("[\\w.:%-]{1,255}");
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private static BelfryException invalid(String problem) {
    return new BelfryException(SqlState.INVALID_PARAMETER, problem);
  }
}
