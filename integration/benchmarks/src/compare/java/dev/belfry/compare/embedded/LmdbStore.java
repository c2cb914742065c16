package dev.belfry.compare.embedded;

import static org.lmdbjava.DbiFlags.MDB_CREATE;
import static org.lmdbjava.DbiFlags.MDB_INTEGERKEY;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.lmdbjava.Cursor;
import org.lmdbjava.Dbi;
import org.lmdbjava.DirectBufferProxy;
import org.lmdbjava.Env;
import org.lmdbjava.GetOp;
import org.lmdbjava.PutFlags;
import org.lmdbjava.Txn;

/** LMDB, with integer keys, Agrona's buffers, and appends for the load. */
final class LmdbStore implements Store {
  private static final long MAP_BYTES = 64L << 30;

  private final Env<DirectBuffer> environment;
  private final Dbi<DirectBuffer> loaded;
  private final Dbi<DirectBuffer> committed;

  // Writers share these too, since LMDB lets in one at a time.
  private final UnsafeBuffer keyBuffer = new UnsafeBuffer(ByteBuffer.allocateDirect(Long.BYTES));
  private final UnsafeBuffer valueBuffer =
      new UnsafeBuffer(ByteBuffer.allocateDirect(Rows.VALUE_BYTES));

  LmdbStore(Path directory) {
    environment = Env.create(DirectBufferProxy.PROXY_DB)
        .setMapSize(MAP_BYTES)
        .setMaxDbs(2)
        .open(directory.toFile());
    loaded = environment.openDbi("loaded", MDB_CREATE, MDB_INTEGERKEY);
    committed = environment.openDbi("committed", MDB_CREATE, MDB_INTEGERKEY);
  }

  @Override
  public void load(int rows) {
    PutFlags[] append = {PutFlags.MDB_APPEND};
    try (Txn<DirectBuffer> transaction = environment.txnWrite()) {
      try (Cursor<DirectBuffer> cursor = loaded.openCursor(transaction)) {
        for (long key = 0; key < rows; key++) {
          cursor.put(key(key), value(key), append);
        }
      }
      transaction.commit();
    }
  }

  /** A cursor searches its own leaf first, which also serves sorted keys. */
  @Override
  public long get(long[] keys) {
    try (Txn<DirectBuffer> transaction = environment.txnRead();
        Cursor<DirectBuffer> cursor = loaded.openCursor(transaction)) {
      long digest = 0;
      for (long key : keys) {
        if (cursor.get(key(key), GetOp.MDB_SET)) {
          digest = Rows.fold(digest, cursor.val().getLong(0));
        }
      }
      return digest;
    }
  }

  @Override
  public long scan() {
    return sum(loaded);
  }

  @Override
  public void commit(long key) {
    try (Txn<DirectBuffer> transaction = environment.txnWrite()) {
      committed.put(transaction, key(key), value(key));
      transaction.commit();
    }
  }

  @Override
  public long scanCommitted() {
    return sum(committed);
  }

  private long sum(Dbi<DirectBuffer> table) {
    try (Txn<DirectBuffer> transaction = environment.txnRead();
        Cursor<DirectBuffer> cursor = table.openCursor(transaction)) {
      long sum = 0;
      while (cursor.next()) {
        sum += cursor.val().getLong(0);
      }
      return sum;
    }
  }

  private DirectBuffer key(long key) {
    keyBuffer.putLong(0, key);
    return keyBuffer;
  }

  private DirectBuffer value(long key) {
    for (int column = 0; column < Rows.COLUMNS; column++) {
      valueBuffer.putLong(column * Long.BYTES, Rows.column(key, column));
    }
    return valueBuffer;
  }

  @Override
  public void close() {
    environment.close();
  }
}
