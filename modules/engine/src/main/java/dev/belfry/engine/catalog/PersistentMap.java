package dev.belfry.engine.catalog;

import com.google.common.collect.Iterators;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * An immutable map whose changed copies share all but a few nodes with it. It is a trie on the
 * keys' hashes with small hash maps as leaves, so the usual small map is read at their speed.
 */
public final class PersistentMap<K, V> extends AbstractMap<K, V> {
  private static final int BITS_PER_LEVEL = 5;
  private static final int FANOUT = 1 << BITS_PER_LEVEL;
  private static final int MAX_LEAF_ENTRIES = 16;
  private static final PersistentMap<?, ?> EMPTY = new PersistentMap<>(Map.of(), null, 0);

  /** Empty unless this is a leaf. */
  private final Map<K, V> leaf;

  private final PersistentMap<K, V> @Nullable [] children;
  private final int size;

  private PersistentMap(Map<K, V> leaf, PersistentMap<K, V> @Nullable [] children, int size) {
    this.leaf = leaf;
    this.children = children;
    this.size = size;
  }

  @SuppressWarnings("unchecked") // It holds nothing of any type.
  public static <K, V> PersistentMap<K, V> empty() {
    return (PersistentMap<K, V>) EMPTY;
  }

  /** The map itself, if it is one of these. */
  public static <K, V> PersistentMap<K, V> copyOf(Map<K, V> map) {
    if (map instanceof PersistentMap<K, V> same) {
      return same;
    }
    return map.size() > MAX_LEAF_ENTRIES
        ? split(map, 0)
        : new PersistentMap<>(new HashMap<>(map), null, map.size());
  }

  @Override
  public void forEach(BiConsumer<? super K, ? super V> action) {
    if (children == null) {
      leaf.forEach(action);
    } else {
      for (PersistentMap<K, V> child : children) {
        child.forEach(action);
      }
    }
  }

  /** With this value for the key; without the key if the value is null. */
  public PersistentMap<K, V> with(K key, @Nullable V value) {
    return with(key, value, 0);
  }

  @Override
  public @Nullable V get(Object key) {
    PersistentMap<K, V> node = this;
    for (int shift = 0; node.children != null; shift += BITS_PER_LEVEL) {
      node = node.children[childOf(key, shift)];
    }
    return node.leaf.get(key);
  }

  @Override
  public boolean containsKey(Object key) {
    return get(key) != null;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Set<Entry<K, V>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public Iterator<Entry<K, V>> iterator() {
        return entries();
      }

      @Override
      public int size() {
        return size;
      }
    };
  }

  private Iterator<Entry<K, V>> entries() {
    return children == null
        ? Iterators.transform(leaf.entrySet().iterator(), Entry::copyOf)
        : Iterators.concat(
            Iterators.transform(Iterators.forArray(children), PersistentMap::entries));
  }

  private PersistentMap<K, V> with(K key, @Nullable V value, int shift) {
    if (children != null) {
      int at = childOf(key, shift);
      PersistentMap<K, V>[] changed = children.clone();
      changed[at] = children[at].with(key, value, shift + BITS_PER_LEVEL);
      return new PersistentMap<>(Map.of(), changed, size - children[at].size + changed[at].size);
    }
    Map<K, V> changed = new HashMap<>(leaf);
    changed.compute(key, (same, old) -> value);
    return changed.size() > MAX_LEAF_ENTRIES && shift < Integer.SIZE
        ? split(changed, shift)
        : new PersistentMap<>(changed, null, changed.size());
  }

  private static <K, V> PersistentMap<K, V> split(Map<K, V> entries, int shift) {
    @SuppressWarnings("unchecked") // It is only ever given maps of these types.
    PersistentMap<K, V>[] children = (PersistentMap<K, V>[]) new PersistentMap<?, ?>[FANOUT];
    Arrays.fill(children, empty());
    entries.forEach((key, value) -> {
      int at = childOf(key, shift);
      children[at] = children[at].with(key, value, shift + BITS_PER_LEVEL);
    });
    return new PersistentMap<>(Map.of(), children, entries.size());
  }

  /** From the top bits of a scrambled hash, since a leaf places its keys by the bottom ones. */
  private static int childOf(Object key, int shift) {
    return ((Objects.hashCode(key) * 0x9E3779B9) << shift) >>> (Integer.SIZE - BITS_PER_LEVEL);
  }
}
