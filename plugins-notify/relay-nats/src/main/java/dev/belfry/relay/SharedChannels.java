package dev.belfry.relay;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Channel;
import dev.belfry.api.ChannelPattern;
import dev.belfry.api.Settings;
import dev.belfry.api.WriteTransaction;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The channels that this node shares, in both directions. */
final class SharedChannels {
  private final Set<String> names = new HashSet<>();
  private final List<ChannelPattern> patterns = new ArrayList<>();

  SharedChannels(Settings settings) {
    for (String item : RelaySettings.list(settings, RelaySettings.CHANNELS)) {
      try {
        if (item.contains("%")) {
          patterns.add(ChannelPattern.of(item));
        } else {
          names.add(Channel.of(item).name());
        }
      } catch (BelfryException e) {
        throw RelaySettings.invalid(RelaySettings.CHANNELS, String.valueOf(e.getMessage()));
      }
    }
  }

  boolean contains(String channel) {
    if (channel.equals(Relay.GAP_CHANNEL)) {
      return false;
    }
    return names.contains(channel) || patterns.stream().anyMatch(each -> each.matches(channel));
  }

  void listen(WriteTransaction transaction) {
    names.forEach(transaction::listen);
    patterns.forEach(transaction::listen);
  }
}
