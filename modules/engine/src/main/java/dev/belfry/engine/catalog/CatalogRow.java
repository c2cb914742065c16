package dev.belfry.engine.catalog;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.ObjectDefinition;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One object, as an entry of the catalog's tree. Lists and names are as in {@link CatalogFormat}.
 *
 * <pre>
 * key     database id (8), OID (8)
 * value   kind as a name, schema's OID (8), name, owner, list of OIDs depended on (8), definition
 * </pre>
 *
 * @param definition what {@link ObjectRows} keeps for an object of this kind
 */
@SuppressWarnings("ArrayRecordComponent") // Never changed, so equal rows share it.
public record CatalogRow(
    long databaseId,
    long oid,
    String kind,
    long schemaOid,
    String name,
    String owner,
    List<Long> dependencies,
    byte[] definition)
    implements CatalogObject {
  /** The catalog's tree, whose id no object has. */
  static final long TREE_ID = 0;

  static final int KEY_BYTES = 2 * Long.BYTES;

  public static CatalogRow of(
      long databaseId, long oid, ObjectDefinition definition, String owner) {
    List<Long> dependencies = Stream.concat(
            Stream.of(definition.schemaOid()), definition.dependencies().stream())
        .filter(other -> other != NO_SCHEMA)
        .distinct()
        .toList();
    return new CatalogRow(
        databaseId,
        oid,
        definition.kind(),
        definition.schemaOid(),
        definition.name(),
        owner,
        dependencies,
        definition.contents());
  }

  public CatalogRow ownedBy(String user) {
    return new CatalogRow(databaseId, oid, kind, schemaOid, name, user, dependencies, definition);
  }

  static CatalogRow of(byte[] key, byte[] value) {
    ByteArrayDataInput in = ByteStreams.newDataInput(value);
    String kind = in.readUTF();
    long schemaOid = in.readLong();
    String name = in.readUTF();
    String owner = in.readUTF();
    List<Long> dependencies = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      dependencies.add(in.readLong());
    }
    byte[] definition = new byte[in.readInt()];
    in.readFully(definition);
    ByteBuffer ids = ByteBuffer.wrap(key);
    return new CatalogRow(
        ids.getLong(), ids.getLong(), kind, schemaOid, name, owner, dependencies, definition);
  }

  @Override
  public byte[] contents() {
    return definition.clone();
  }

  byte[] key() {
    return ByteBuffer.allocate(KEY_BYTES).putLong(databaseId).putLong(oid).array();
  }

  byte[] value() {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.writeUTF(kind);
    out.writeLong(schemaOid);
    out.writeUTF(name);
    out.writeUTF(owner);
    out.writeInt(dependencies.size());
    dependencies.forEach(out::writeLong);
    out.writeInt(definition.length);
    out.write(definition);
    return out.toByteArray();
  }
}
