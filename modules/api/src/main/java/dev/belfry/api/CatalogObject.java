package dev.belfry.api;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** What the catalog knows of any object, whatever its kind. Immutable. */
@ProviderType
public interface CatalogObject {
  /** The OID of the schema {@code public} that a new database has. */
  long PUBLIC_SCHEMA = 2200;

  /** What {@link #schemaOid} is for an object that lies in no schema. */
  long NO_SCHEMA = 0;

  /** The kind of a schema, which is created as an {@link ObjectDefinition} in no schema. */
  String SCHEMA = "schema";

  /** Starts the name of a schema that is dropped, with all that it has, when the engine starts. */
  String TEMPORARY_SCHEMA_PREFIX = "pg_temp_";

  /** The kind of a table. */
  String TABLE = "table";

  /** The kind of an index. */
  String INDEX = "index";

  /** The kind of a view, which no table, index or sequence of its schema shares a name with. */
  String VIEW = "view";

  /** The kind and name of the part of a table whose rows are all in its partitions. */
  String PARTITIONING = "partitioning";

  /** A number that it keeps for life, and that no other object of its database ever has. */
  long oid();

  /**
   * One of {@code database}, {@code schema}, {@code table}, {@code index}, {@code sequence} and
   * {@code channel}, or the kind of an {@link ObjectDefinition}.
   */
  String kind();

  /** The OID of its schema, or of the object that it is a part of and is dropped with. */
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
