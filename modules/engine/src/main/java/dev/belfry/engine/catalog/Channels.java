package dev.belfry.engine.catalog;

import com.google.common.base.Suppliers;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Channel;
import dev.belfry.api.SqlState;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One database's retained channels and feeds. Immutable. */
public final class Channels {
  static final Channels NONE = new Channels(PersistentMap.empty(), PersistentMap.empty());

  private final PersistentMap<String, ChannelEntry> byName;
  private final PersistentMap<String, List<String>> feedsByTable;
  private final Supplier<List<ChannelEntry>> sorted;
  private final Supplier<List<Channel>> definitions;

  private Channels(
      PersistentMap<String, ChannelEntry> byName,
      PersistentMap<String, List<String>> feedsByTable) {
    this.byName = byName;
    this.feedsByTable = feedsByTable;
    this.sorted = Suppliers.memoize(() -> byName.values().stream()
        .sorted(Comparator.comparing(ChannelEntry::name))
        .toList());
    this.definitions =
        Suppliers.memoize(() -> all().stream().map(ChannelEntry::channel).toList());
  }

  public boolean isEmpty() {
    return byName.isEmpty();
  }

  /** By name. */
  public List<ChannelEntry> all() {
    return sorted.get();
  }

  /** By name, and always the same instance. */
  public List<Channel> definitions() {
    return definitions.get();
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
    Channels changed = this;
    for (Map.Entry<String, Optional<ChannelEntry>> change : changes.entrySet()) {
      changed = changed.with(change.getKey(), change.getValue().orElse(null));
    }
    return changed;
  }

  /** With a channel added or replaced; with it removed if {@code entry} is null. */
  Channels with(String name, @Nullable ChannelEntry entry) {
    PersistentMap<String, List<String>> feeds = withFeed(feedsByTable, find(name), false);
    return new Channels(byName.with(name, entry), withFeed(feeds, entry, true));
  }

  private static PersistentMap<String, List<String>> withFeed(
      PersistentMap<String, List<String>> feeds, @Nullable ChannelEntry entry, boolean present) {
    if (entry == null || entry.channel().table().isEmpty()) {
      return feeds;
    }
    String table = entry.channel().table().get();
    Set<String> names = new TreeSet<>(feeds.getOrDefault(table, List.of()));
    if (present) {
      names.add(entry.name());
    } else {
      names.remove(entry.name());
    }
    return feeds.with(table, names.isEmpty() ? null : List.copyOf(names));
  }
}
