package dev.belfry.sql.syntax;

/** One action of ALTER TABLE, or of the ALTER of another kind of object. */
public interface TableAction {}
