package dev.belfry.engine.track;

import dev.belfry.spi.index.Tree;
import dev.belfry.storage.commit.Delta;
import dev.belfry.storage.commit.Version;
import dev.belfry.storage.stage.Change;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The keys that a run of commits has changed, by table. For one thread at a time. */
final class Notes implements AutoCloseable {

  /** A change's object and its two arrays, and its place in a list. */
  private static final int CHANGE_OVERHEAD_BYTES = 64;

  /** Each keeps a version alive. */
  private static final int MAX_DELTAS = 16;

  /** Those of one table. */
  static final class Keys {
    final List<List<Change>> logged = new ArrayList<>();
    final List<Tree> deltas = new ArrayList<>(0);
    boolean overflowed;
  }

  /** The version before the first of the commits. */
  final Version before;

  final Map<Long, Keys> tables = new HashMap<>();
  final long maxBytes;
  long bytes;
  int commits;
  boolean hasDefinitions;

  /** Whether there were commits that it has not been told of. */
  boolean hasGap;

  private final List<Version> deltaHolders = new ArrayList<>(0);

  Notes(Version before, long maxBytes) {
    before.retain();
    this.before = before;
    this.maxBytes = maxBytes;
  }

  void add(long tableOid, List<Change> changes) {
    Keys keys = keysOf(tableOid);
    long added = 0;
    for (int i = 0; i < changes.size(); i++) {
      added += bytesOf(changes.get(i).bytes());
    }
    keys.overflowed |= bytes + added > maxBytes;
    if (!keys.overflowed) {
      keys.logged.add(changes);
      bytes += added;
    }
  }

  /** A delta is whole in the version before its commit. Later ones fold it away. */
  void add(long tableOid, Delta delta, Version holder) {
    Keys keys = keysOf(tableOid);
    keys.overflowed |= deltaHolders.size() == MAX_DELTAS;
    if (!keys.overflowed) {
      holder.retain();
      deltaHolders.add(holder);
      keys.deltas.add(holder.entriesOf(delta));
    }
  }

  static long bytesOf(int changeBytes) {
    return CHANGE_OVERHEAD_BYTES + (long) changeBytes;
  }

  @Override
  public void close() {
    before.close();
    deltaHolders.forEach(Version::close);
  }

  private Keys keysOf(long tableOid) {
    return tables.computeIfAbsent(tableOid, oid -> new Keys());
  }
}
