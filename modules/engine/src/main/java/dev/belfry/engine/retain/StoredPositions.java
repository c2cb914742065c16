package dev.belfry.engine.retain;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import dev.belfry.spi.index.Tree;
import dev.belfry.storage.sort.EntrySource;
import dev.belfry.storage.sort.TreeSource;
import dev.belfry.storage.stage.Change;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;

/**
 * The entries that hold one position each, as 8 big-endian bytes. A key is a zero, which keeps its
 * lock apart from that of any table's name, a kind, and a name in UTF-8.
 */
public final class StoredPositions {
  /** In a channel's second tree a named subscription; in a database's tree an external bookmark. */
  private static final byte BOOKMARK = 'B';

  /** In a database's tree, where a dropped channel ended. */
  private static final byte DROPPED = 'D';

  private static final int NAME = 2;

  private StoredPositions() {}

  public static byte[] bookmarkKey(String name) {
    return keyOf(BOOKMARK, name);
  }

  public static byte[] droppedChannelKey(String name) {
    return keyOf(DROPPED, name);
  }

  public static Change put(byte[] key, long position) {
    return new Change(key, Longs.toByteArray(position));
  }

  public static OptionalLong get(Tree tree, byte[] key) {
    byte[] value = tree.get(key);
    return value == null ? OptionalLong.empty() : OptionalLong.of(Longs.fromByteArray(value));
  }

  /** A tree's bookmarks, in the order of their names. */
  public static Map<String, Long> bookmarksIn(Tree tree) {
    Map<String, Long> found = new LinkedHashMap<>();
    try (EntrySource entries = new TreeSource(tree)) {
      while (entries.next() && entries.key()[1] == BOOKMARK) {
        byte[] key = entries.key();
        found.put(
            new String(key, NAME, key.length - NAME, UTF_8), Longs.fromByteArray(entries.value()));
      }
    }
    return found;
  }

  private static byte[] keyOf(byte kind, String name) {
    return Bytes.concat(new byte[] {0, kind}, name.getBytes(UTF_8));
  }
}
