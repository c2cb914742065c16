package dev.belfry.sql.pgcatalog.model;

/** An object that lies in a schema. */
public interface Entry {
  long oid();

  String name();

  long schemaOid();
}
