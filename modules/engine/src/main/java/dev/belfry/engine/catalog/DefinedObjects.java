package dev.belfry.engine.catalog;

import dev.belfry.engine.catalog.CatalogChange.DropObject;
import dev.belfry.engine.catalog.CatalogChange.PutObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects that the engine keeps but does not interpret: all those of a database, or those that
 * one transaction has changed. Immutable.
 */
public final class DefinedObjects {
  public static final DefinedObjects NONE = new DefinedObjects(
      PersistentMap.empty(), OidSets.empty(), OidSets.empty(), OidSets.empty(), OidSets.empty());

  private record Name(String kind, long schemaOid, String name) {
    static Name of(CatalogRow row) {
      return new Name(row.kind(), row.schemaOid(), row.name());
    }

    // Written out, since a new JVM takes long to generate its first record's.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Name that
          && schemaOid == that.schemaOid
          && name.equals(that.name)
          && kind.equals(that.kind);
    }

    @Override
    public int hashCode() {
      return (kind.hashCode() * 31 + Long.hashCode(schemaOid)) * 31 + name.hashCode();
    }
  }

  /** An empty one stands for an object that the transaction has dropped. */
  private final PersistentMap<Long, Optional<CatalogRow>> byOid;

  private final OidSets<Name> byName;
  private final OidSets<String> byKind;
  private final OidSets<Long> byWhole;
  private final OidSets<Long> byDependency;

  private DefinedObjects(
      PersistentMap<Long, Optional<CatalogRow>> byOid,
      OidSets<Name> byName,
      OidSets<String> byKind,
      OidSets<Long> byWhole,
      OidSets<Long> byDependency) {
    this.byOid = byOid;
    this.byName = byName;
    this.byKind = byKind;
    this.byWhole = byWhole;
    this.byDependency = byDependency;
  }

  public boolean isEmpty() {
    return byOid.isEmpty();
  }

  /** The steps that commit a transaction's changes. */
  public List<CatalogChange> steps(long databaseId) {
    List<CatalogChange> steps = new ArrayList<>();
    byOid.forEach((oid, row) ->
        steps.add(row.isPresent() ? new PutObject(row.get()) : new DropObject(databaseId, oid)));
    return steps;
  }

  /** With an object added or replaced. */
  public DefinedObjects with(CatalogRow row) {
    return with(row.oid(), Optional.of(row));
  }

  /** With a transaction's drop of an object. */
  public DefinedObjects dropping(long oid) {
    return with(oid, Optional.empty());
  }

  DefinedObjects without(long oid) {
    return with(oid, null);
  }

  /** An object as it is after {@code own} changes. */
  public Optional<CatalogRow> find(long oid, DefinedObjects own) {
    return own.byOid.getOrDefault(oid, byOid.getOrDefault(oid, Optional.empty()));
  }

  public List<CatalogRow> named(String kind, long schemaOid, String name, DefinedObjects own) {
    Name wanted = new Name(kind, schemaOid, name);
    return merged(byName.get(wanted), own.byName.get(wanted), own);
  }

  public List<CatalogRow> ofKind(String kind, DefinedObjects own) {
    return merged(byKind.get(kind), own.byKind.get(kind), own);
  }

  public List<CatalogRow> partsOf(long oid, DefinedObjects own) {
    return merged(byWhole.get(oid), own.byWhole.get(oid), own);
  }

  public List<CatalogRow> dependants(long oid, DefinedObjects own) {
    return merged(byDependency.get(oid), own.byDependency.get(oid), own);
  }

  /** Whether an object of one of these kinds depends on it. */
  public boolean hasDependant(long oid, Set<String> kinds, DefinedObjects own) {
    for (DefinedObjects layer : List.of(this, own)) {
      for (long dependant : layer.byDependency.get(oid)) {
        CatalogRow row = find(dependant, own).orElse(null);
        if (row != null && kinds.contains(row.kind()) && row.dependencies().contains(oid)) {
          return true;
        }
      }
    }
    return false;
  }

  public List<CatalogRow> all(DefinedObjects own) {
    return merged(byOid.keySet(), own.byOid.keySet(), own);
  }

  private List<CatalogRow> merged(Set<Long> committed, Set<Long> changed, DefinedObjects own) {
    if (committed.isEmpty() && changed.isEmpty()) {
      return List.of();
    }
    return Stream.concat(
            committed.stream().filter(oid -> !own.byOid.containsKey(oid)), changed.stream())
        .sorted()
        .flatMap(oid -> find(oid, own).stream())
        .toList();
  }

  @SuppressWarnings("NullableOptional") // null removes even the note of a drop
  private DefinedObjects with(long oid, @Nullable Optional<CatalogRow> row) {
    OidSets<Name> names = byName;
    OidSets<String> kinds = byKind;
    OidSets<Long> wholes = byWhole;
    OidSets<Long> dependencies = byDependency;
    CatalogRow old = find(oid, NONE).orElse(null);
    if (old != null) {
      names = names.with(List.of(Name.of(old)), oid, false);
      kinds = kinds.with(List.of(old.kind()), oid, false);
      wholes = wholes.with(List.of(old.schemaOid()), oid, false);
      dependencies = dependencies.with(old.dependencies(), oid, false);
    }
    if (row != null && row.isPresent()) {
      names = names.with(List.of(Name.of(row.get())), oid, true);
      kinds = kinds.with(List.of(row.get().kind()), oid, true);
      wholes = wholes.with(List.of(row.get().schemaOid()), oid, true);
      dependencies = dependencies.with(row.get().dependencies(), oid, true);
    }
    return new DefinedObjects(byOid.with(oid, row), names, kinds, wholes, dependencies);
  }
}
