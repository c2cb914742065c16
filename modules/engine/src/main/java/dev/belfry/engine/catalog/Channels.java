package dev.belfry.engine.catalog;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Channel;
import dev.belfry.api.SqlState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One database's retained channels and feeds. Immutable. */
public final class Channels {
  static final Channels NONE = new Channels(Map.of());

  private final Map<String, ChannelEntry> byName;
  private final List<ChannelEntry> sorted;
  private final List<Channel> definitions;
  private final Map<String, List<String>> feedsByTable = new HashMap<>();

  private Channels(Map<String, ChannelEntry> byName) {
    this.byName = byName;
    this.sorted = byName.values().stream()
        .sorted(Comparator.comparing(ChannelEntry::name))
        .toList();
    this.definitions = sorted.stream().map(ChannelEntry::channel).toList();
    for (Channel channel : definitions) {
      channel
          .table()
          .ifPresent(table ->
              feedsByTable.computeIfAbsent(table, absent -> new ArrayList<>()).add(channel.name()));
    }
  }

  public boolean isEmpty() {
    return byName.isEmpty();
  }

  /** By name. */
  public List<ChannelEntry> all() {
    return sorted;
  }

  /** By name, and always the same instance. */
  public List<Channel> definitions() {
    return definitions;
  }

  public @Nullable ChannelEntry find(String name) {
    return byName.get(name);
  }

  /** The channel of this name, or else an error. */
  public ChannelEntry get(String name) {
    ChannelEntry entry = find(name);
    if (entry == null) {
      throw new BelfryException(
          SqlState.UNKNOWN_OBJECT,
          "there is no retained channel or feed \"%.80s\"".formatted(name));
    }
    return entry;
  }

  /** The channel of this name if it has positions, or else an error. */
  public ChannelEntry retained(String name) {
    ChannelEntry entry = get(name);
    if (!entry.channel().isRetained()) {
      throw new BelfryException(
          SqlState.WRONG_STATE,
          "feed \"%s\" retains nothing, so it has no positions".formatted(name));
    }
    return entry;
  }

  public boolean retains(String name) {
    ChannelEntry entry = find(name);
    return entry != null && entry.channel().isRetained();
  }

  public boolean retainsAny(List<String> names) {
    for (int i = 0; !isEmpty() && i < names.size(); i++) {
      if (retains(names.get(i))) {
        return true;
      }
    }
    return false;
  }

  /** The names of a table's feeds. */
  public List<String> feedsOf(String table) {
    return feedsByTable.getOrDefault(table, List.of());
  }

  /** With these channels added or replaced, and the empty ones removed. */
  public Channels with(Map<String, Optional<ChannelEntry>> changes) {
    if (changes.isEmpty()) {
      return this;
    }
    Map<String, ChannelEntry> changed = new HashMap<>(byName);
    changes.forEach((name, entry) -> changed.compute(name, (key, old) -> entry.orElse(null)));
    return new Channels(changed);
  }
}
