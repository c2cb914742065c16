package dev.belfry.sql.pgcatalog.model;

public record SchemaEntry(long oid, String name, String owner) {}
