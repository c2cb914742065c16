package dev.belfry.sql.syntax;

/** What a write does, as triggers tell writes apart. */
public enum WriteKind {
  INSERT,
  UPDATE,
  DELETE,
  TRUNCATE
}
