package dev.belfry.compare.embedded;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import java.nio.file.Path;
import org.h2.mvstore.Cursor;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.type.ByteArrayDataType;
import org.h2.mvstore.type.LongDataType;

/** H2's MVStore, with typed maps, a cache of 1 GB, and appends for the load. */
final class H2Store implements Store {
  private final MVStore store;
  private final MVMap<Long, byte[]> loaded;
  private final MVMap<Long, byte[]> committed;

  H2Store(Path directory) {
    store = new MVStore.Builder()
        .fileName(directory.resolve("store.mv").toString())
        .cacheSize(1024)
        .open();
    loaded = store.openMap("loaded", map().singleWriter());
    committed = store.openMap("committed", map());
  }

  private static MVMap.Builder<Long, byte[]> map() {
    return new MVMap.Builder<Long, byte[]>()
        .keyType(LongDataType.INSTANCE)
        .valueType(ByteArrayDataType.INSTANCE);
  }

  @Override
  public void load(int rows) {
    for (long key = 0; key < rows; key++) {
      loaded.append(key, Rows.value(key));
    }
    makeDurable();
  }

  @Override
  public long get(long[] keys) {
    long digest = 0;
    for (long key : keys) {
      digest = Rows.fold(digest, Longs.fromByteArray(requireNonNull(loaded.get(key))));
    }
    return digest;
  }

  @Override
  public long scan() {
    return sum(loaded);
  }

  @Override
  public void commit(long key) {
    committed.put(key, Rows.value(key));
    makeDurable();
  }

  @Override
  public long scanCommitted() {
    return sum(committed);
  }

  private void makeDurable() {
    store.commit();
    store.sync();
  }

  private static long sum(MVMap<Long, byte[]> map) {
    long sum = 0;
    for (Cursor<Long, byte[]> rows = map.cursor(null); rows.hasNext(); ) {
      rows.next();
      sum += Longs.fromByteArray(rows.getValue());
    }
    return sum;
  }

  @Override
  public void close() {
    store.closeImmediately();
  }
}
