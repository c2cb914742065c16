package dev.belfry.sql.catalog;

import com.google.common.primitives.Longs;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Index;
import dev.belfry.api.ObjectDefinition;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import java.util.Optional;
import java.util.OptionalLong;

/** Ties a partition's index, constraint or trigger to the one of its parent that it stands for. */
public final class Inheritance {
  /** The kind and name of the copy's part, whose contents are the original's OID. */
  public static final String KIND = "inherited";

  private Inheritance() {}

  public static OptionalLong originalOf(ReadTransaction transaction, long copyOid) {
    return transaction.findObjects(KIND, copyOid, KIND).stream()
        .mapToLong(part -> Longs.fromByteArray(part.contents()))
        .findAny();
  }

  public static void tie(WriteTransaction transaction, long copyOid, long originalOid) {
    untie(transaction, copyOid);
    transaction.create(
        ObjectDefinition.of(KIND, copyOid, KIND).withContents(Longs.toByteArray(originalOid)));
  }

  public static void untie(WriteTransaction transaction, long copyOid) {
    transaction
        .findObjects(KIND, copyOid, KIND)
        .forEach(part -> transaction.dropObject(part.oid()));
  }

  /** The index of a partition that stands for one of its parent. */
  public static Optional<Index> copyOf(
      ReadTransaction transaction, Index original, Table partition) {
    OptionalLong wanted = OptionalLong.of(oidOf(transaction, original));
    return transaction.indexes(partition).stream()
        .filter(index -> !index.keys().isEmpty() || !index.isPrimary())
        .filter(index -> originalOf(transaction, oidOf(transaction, index)).equals(wanted))
        .findAny();
  }

  private static long oidOf(ReadTransaction transaction, Index index) {
    long schemaOid =
        transaction.findObject(transaction.oidOf(index.table())).orElseThrow().schemaOid();
    return transaction
        .findObjects(CatalogObject.INDEX, schemaOid, index.name())
        .get(0)
        .oid();
  }
}
