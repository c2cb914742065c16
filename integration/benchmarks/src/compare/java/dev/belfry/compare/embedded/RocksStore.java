package dev.belfry.compare.embedded;

import com.google.common.primitives.Longs;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.CompressionType;
import org.rocksdb.DataBlockIndexType;
import org.rocksdb.EnvOptions;
import org.rocksdb.IngestExternalFileOptions;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.SstFileWriter;
import org.rocksdb.WriteOptions;

/** RocksDB, uncompressed and with a cache of 1 GB. The load writes a file and ingests it. */
final class RocksStore implements Store {
  static {
    RocksDB.loadLibrary();
  }

  private final LRUCache cache = new LRUCache(1L << 30);
  private final Options options = new Options()
      .setCreateIfMissing(true)
      .setCompressionType(CompressionType.NO_COMPRESSION)
      .setTableFormatConfig(new BlockBasedTableConfig()
          .setBlockCache(cache)
          .setDataBlockIndexType(DataBlockIndexType.kDataBlockBinaryAndHash));
  private final WriteOptions durably = new WriteOptions().setSync(true);
  private final String file;
  private final RocksDB loaded;
  private final RocksDB committed;

  RocksStore(Path directory) throws RocksDBException {
    file = directory.resolve("rows.sst").toString();
    loaded = RocksDB.open(options, directory.resolve("loaded").toString());
    committed = RocksDB.open(options, directory.resolve("committed").toString());
  }

  @Override
  public void load(int rows) throws RocksDBException {
    ByteBuffer keyBuffer = ByteBuffer.allocateDirect(Long.BYTES);
    ByteBuffer valueBuffer = ByteBuffer.allocateDirect(Rows.VALUE_BYTES);
    try (EnvOptions environment = new EnvOptions();
        SstFileWriter writer = new SstFileWriter(environment, options);
        IngestExternalFileOptions ingestion = new IngestExternalFileOptions()) {
      writer.open(file);
      for (long key = 0; key < rows; key++) {
        writer.put(keyBuffer.clear().putLong(0, key), Rows.putValue(valueBuffer.clear(), key));
      }
      writer.finish();
      loaded.ingestExternalFile(List.of(file), ingestion.setMoveFiles(true));
    }
  }

  @Override
  public long get(long[] keys) throws RocksDBException {
    byte[] value = new byte[Rows.VALUE_BYTES];
    long digest = 0;
    for (long key : keys) {
      if (loaded.get(Longs.toByteArray(key), value) != RocksDB.NOT_FOUND) {
        digest = Rows.fold(digest, Longs.fromByteArray(value));
      }
    }
    return digest;
  }

  @Override
  public long getSorted(long[] keys) throws RocksDBException {
    long digest = 0;
    for (byte[] value :
        loaded.multiGetAsList(LongStream.of(keys).mapToObj(Longs::toByteArray).toList())) {
      digest = Rows.fold(digest, Longs.fromByteArray(value));
    }
    return digest;
  }

  @Override
  public long scan() {
    return sum(loaded);
  }

  @Override
  public void commit(long key) throws RocksDBException {
    committed.put(durably, Longs.toByteArray(key), Rows.value(key));
  }

  @Override
  public long scanCommitted() {
    return sum(committed);
  }

  private static long sum(RocksDB table) {
    ByteBuffer value = ByteBuffer.allocateDirect(Rows.VALUE_BYTES);
    try (RocksIterator rows = table.newIterator()) {
      long sum = 0;
      for (rows.seekToFirst(); rows.isValid(); rows.next()) {
        rows.value(value.clear());
        sum += value.getLong(0);
      }
      return sum;
    }
  }

  @Override
  public void close() {
    loaded.close();
    committed.close();
    durably.close();
    options.close();
    cache.close();
  }
}
