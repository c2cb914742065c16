package dev.belfry.api;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What to create or replace an object of the catalog with, of a kind that the engine keeps but does
 * not interpret, such as a type or a view. Immutable: each option returns a new definition.
 */
public final class ObjectDefinition {
  /** The longest {@linkplain #withContents contents}. */
  public static final int MAX_CONTENTS_BYTES = 1 << 20;

  private final String kind;
  private final long schemaOid;
  private final String name;
  private final @Nullable String owner;
  private final List<Long> dependencies;
  private final byte[] contents;
  private final boolean sharesName;

  private ObjectDefinition(
      String kind,
      long schemaOid,
      String name,
      @Nullable String owner,
      List<Long> dependencies,
      byte[] contents,
      boolean sharesName) {
    this.kind = kind;
    this.schemaOid = schemaOid;
    this.name = name;
    this.owner = owner;
    this.dependencies = dependencies;
    this.contents = contents;
    this.sharesName = sharesName;
  }

  /**
   * An object whose name is unique among those of its kind in a schema, or in any other object that
   * takes a schema's place. A bad kind or name fails with {@link SqlState#INVALID_NAME}.
   */
  public static ObjectDefinition of(String kind, long schemaOid, String name) {
    return new ObjectDefinition(
        Names.check("a kind of object", kind),
        schemaOid,
        Names.check("an object", name),
        null,
        List.of(),
        new byte[0],
        false);
  }

  /** With what the engine keeps for it. Fails with {@link SqlState#LIMIT_EXCEEDED}. */
  public ObjectDefinition withContents(byte[] bytes) {
    if (bytes.length > MAX_CONTENTS_BYTES) {
      throw new BelfryException(
          SqlState.LIMIT_EXCEEDED,
          "the definition of %s \"%s\" has %d bytes; the limit is %d"
              .formatted(kind, name, bytes.length, MAX_CONTENTS_BYTES));
    }
    return new ObjectDefinition(
        kind, schemaOid, name, owner, dependencies, bytes.clone(), sharesName);
  }

  /** With the objects that it cannot outlive, besides its schema. */
  public ObjectDefinition dependingOn(Collection<Long> oids) {
    return new ObjectDefinition(
        kind, schemaOid, name, owner, List.copyOf(oids), contents, sharesName);
  }

  /**
   * With an owner. Otherwise a new object is the session's user's, and an old one keeps its own.
   */
  public ObjectDefinition ownedBy(String user) {
    return new ObjectDefinition(
        kind, schemaOid, name, Names.check("an owner", user), dependencies, contents, sharesName);
  }

  /** Lets it have the name of others of its kind, as an overloaded function does. */
  public ObjectDefinition sharingName() {
    return new ObjectDefinition(kind, schemaOid, name, owner, dependencies, contents, true);
  }

  /** Its kind. */
  public String kind() {
    return kind;
  }

  /** The OID of its schema, or {@link CatalogObject#NO_SCHEMA}. */
  public long schemaOid() {
    return schemaOid;
  }

  /** Its name. */
  public String name() {
    return name;
  }

  /** Its owner, if one was given. */
  public Optional<String> owner() {
    return Optional.ofNullable(owner);
  }

  /** What it was said to depend on. */
  public List<Long> dependencies() {
    return dependencies;
  }

  /** A copy of its contents. */
  public byte[] contents() {
    return contents.clone();
  }

  /** Whether it may {@linkplain #sharingName share its name}. */
  public boolean sharesName() {
    return sharesName;
  }
}
