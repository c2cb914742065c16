package dev.belfry.storage.stage;

import static com.google.common.base.Preconditions.checkArgument;

import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Tree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A tree with layers of changes on top, in which the last layer that has a key decides. */
public final class LayeredTree implements Tree {
  /** The lowest first. */
  final List<Layer> layers;

  /** Whether it shows deletions as a marked {@link Layer} does, instead of leaving them out. */
  final boolean marked;

  private LayeredTree(List<Layer> layers, boolean marked) {
    checkArgument(layers.size() <= 1 << LayeredCursor.LAYER_BITS, "%s layers", layers.size());
    this.layers = layers;
    this.marked = marked;
  }

  /** What the layers, the lowest first, make of a store's tree or of another layered one. */
  public static Tree of(Tree base, List<Layer> layers) {
    if (layers.isEmpty()) {
      return base;
    }
    List<Layer> all = new ArrayList<>(
        base instanceof LayeredTree lower ? lower.layers : List.of(Layer.plain(base)));
    all.addAll(layers);
    return new LayeredTree(all, false);
  }

  /** One layer that makes the same changes as these together. */
  public static Layer merge(List<Layer> layers) {
    boolean marked = layers.stream().anyMatch(Layer::marked);
    return new Layer(new LayeredTree(layers, marked), marked, Layer.NO_STAMP);
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    for (int i = layers.size() - 1; i >= 0; i--) {
      byte[] stored = layers.get(i).tree().get(key);
      if (stored != null) {
        byte[] value = layers.get(i).decode(stored);
        if (!marked) {
          return value;
        }
        return value == null ? stored : Arrays.copyOf(value, Layer.markedLength(value.length));
      }
    }
    return null;
  }

  @Override
  public LeafCursor cursor() {
    return new LayeredCursor(this, Tree::cursor);
  }

  @Override
  public LeafCursor onePassCursor() {
    return new LayeredCursor(this, Tree::onePassCursor);
  }

  /** Unlike a store's, only an upper bound. {@link Trees#count} is exact. */
  @Override
  public long size() {
    return layers.stream().mapToLong(layer -> layer.tree().size()).sum();
  }

  @Override
  public long estimate(byte @Nullable [] low, byte @Nullable [] high) {
    return layers.stream().mapToLong(layer -> layer.tree().estimate(low, high)).sum();
  }

  @Override
  public List<byte[]> splitKeys(byte @Nullable [] low, byte @Nullable [] high, int parts) {
    return largest().splitKeys(low, high, parts);
  }

  @Override
  public Map<String, Long> statistics() {
    return largest().statistics();
  }

  @Override
  public List<String> check() {
    return layers.stream().flatMap(layer -> layer.tree().check().stream()).toList();
  }

  private Tree largest() {
    return layers.stream()
        .map(Layer::tree)
        .max(Comparator.comparingLong(Tree::size))
        .orElseThrow();
  }
}
