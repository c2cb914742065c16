package dev.belfry.sql.catalog;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.ObjectDefinition;
import dev.belfry.api.ReadTransaction;
import java.util.Map;
import java.util.TreeMap;

/**
 * The privileges that a role's new objects of one kind get. Those for a schema are added to those
 * for the whole database.
 *
 * <pre>
 * contents  kind, role, and the {@link Acl}
 * </pre>
 */
public record DefaultAcl(Securable kind, String role, long schemaOid, Acl acl) {
  /** The kind of its object. All have this name too, so that one look-up finds them. */
  public static final String KIND = "default privileges";

  /** By the OIDs of their objects. */
  public static Map<Long, DefaultAcl> all(ReadTransaction transaction) {
    Map<Long, DefaultAcl> all = new TreeMap<>();
    for (CatalogObject object : transaction.findObjects(KIND, CatalogObject.NO_SCHEMA, KIND)) {
      ByteArrayDataInput in = ByteStreams.newDataInput(object.contents());
      Securable kind = Securable.valueOf(in.readUTF());
      long schemaOid = in.readLong();
      byte[] acl = new byte[in.readInt()];
      in.readFully(acl);
      if (schemaOid == CatalogObject.NO_SCHEMA
          || transaction.findObject(schemaOid).isPresent()) {
        all.put(
            object.oid(),
            new DefaultAcl(kind, object.owner(), schemaOid, Acl.decode(acl, object.owner())));
      }
    }
    return all;
  }

  /** What holds until it is changed. */
  public static DefaultAcl usual(Securable kind, String role, long schemaOid) {
    return new DefaultAcl(
        kind,
        role,
        schemaOid,
        schemaOid == CatalogObject.NO_SCHEMA ? Acl.usual(kind, role) : Acl.EMPTY);
  }

  public boolean isLike(DefaultAcl other) {
    return kind == other.kind && role.equals(other.role) && schemaOid == other.schemaOid;
  }

  public ObjectDefinition definition() {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    byte[] bytes = acl.encode(role);
    out.writeUTF(kind.name());
    out.writeLong(schemaOid);
    out.writeInt(bytes.length);
    out.write(bytes);
    return ObjectDefinition.of(KIND, CatalogObject.NO_SCHEMA, KIND)
        .sharingName()
        .ownedBy(role)
        .withContents(out.toByteArray());
  }
}
