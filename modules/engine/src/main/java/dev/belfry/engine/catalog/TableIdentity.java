package dev.belfry.engine.catalog;

/** What a table keeps through every change of its columns, indexes and trees. */
record TableIdentity(
    long oid, long schemaOid, String owner, long primaryIndexOid, Sequence rowIds) {}
