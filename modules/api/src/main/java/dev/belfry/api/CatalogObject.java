package dev.belfry.api;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** What the catalog knows of any object, whatever its kind. Immutable. */
@ProviderType
public interface CatalogObject {
  /** The OID of the schema {@code public}, in every database. */
  long PUBLIC_SCHEMA = 2200;

  /** What {@link #schemaOid} is for an object that lies in no schema. */
  long NO_SCHEMA = 0;

  /** A number that it keeps for life, and that no other object of its database ever has. */
  long oid();

  /**
   * One of {@code database}, {@code schema}, {@code table}, {@code index}, {@code sequence} and
   * {@code channel}, or the kind of an {@link ObjectDefinition}.
   */
  String kind();

  /** The OID of its schema. */
  long schemaOid();

  /** Its name. */
  String name();

  /** The {@linkplain Session#setUser user} who made it, or made the table that it is part of. */
  String owner();

  /** The OIDs of the objects that it cannot outlive. */
  List<Long> dependencies();

  /** A copy of the contents of its {@link ObjectDefinition}. Those of other kinds mean nothing. */
  byte[] contents();
}
