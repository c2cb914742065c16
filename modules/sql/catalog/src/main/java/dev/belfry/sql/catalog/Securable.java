package dev.belfry.sql.catalog;

import static dev.belfry.sql.catalog.Privilege.CONNECT;
import static dev.belfry.sql.catalog.Privilege.CREATE;
import static dev.belfry.sql.catalog.Privilege.DELETE;
import static dev.belfry.sql.catalog.Privilege.EXECUTE;
import static dev.belfry.sql.catalog.Privilege.INSERT;
import static dev.belfry.sql.catalog.Privilege.MAINTAIN;
import static dev.belfry.sql.catalog.Privilege.REFERENCES;
import static dev.belfry.sql.catalog.Privilege.SELECT;
import static dev.belfry.sql.catalog.Privilege.TEMPORARY;
import static dev.belfry.sql.catalog.Privilege.TRIGGER;
import static dev.belfry.sql.catalog.Privilege.TRUNCATE;
import static dev.belfry.sql.catalog.Privilege.UPDATE;
import static dev.belfry.sql.catalog.Privilege.USAGE;

import com.google.common.collect.ImmutableSet;
import java.util.Optional;

/** A kind of object that has privileges. */
public enum Securable {
  /** Views too. */
  TABLE(
      ImmutableSet.of(INSERT, SELECT, UPDATE, DELETE, TRUNCATE, REFERENCES, TRIGGER, MAINTAIN),
      ImmutableSet.of()),
  SEQUENCE(ImmutableSet.of(SELECT, UPDATE, USAGE), ImmutableSet.of()),
  ROUTINE(ImmutableSet.of(EXECUTE), ImmutableSet.of(EXECUTE)),
  TYPE(ImmutableSet.of(USAGE), ImmutableSet.of(USAGE)),
  SCHEMA(ImmutableSet.of(USAGE, CREATE), ImmutableSet.of()),
  DATABASE(ImmutableSet.of(CREATE, TEMPORARY, CONNECT), ImmutableSet.of(TEMPORARY, CONNECT));

  public final ImmutableSet<Privilege> privileges;

  /** Those that everybody has at first. */
  final ImmutableSet<Privilege> ofPublic;

  Securable(ImmutableSet<Privilege> privileges, ImmutableSet<Privilege> ofPublic) {
    this.privileges = privileges;
    this.ofPublic = ofPublic;
  }

  /** By the kind of a catalog's object, or by what GRANT calls it. */
  public static Optional<Securable> of(String kind) {
    return Optional.ofNullable(
        switch (kind) {
          case "table", "view" -> TABLE;
          case "sequence" -> SEQUENCE;
          case "routine", "function", "procedure" -> ROUTINE;
          case "type", "domain" -> TYPE;
          case "schema" -> SCHEMA;
          case "database" -> DATABASE;
          default -> null;
        });
  }
}
