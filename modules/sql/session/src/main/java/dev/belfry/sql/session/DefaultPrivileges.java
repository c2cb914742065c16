package dev.belfry.sql.session;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.Acl;
import dev.belfry.sql.catalog.DefaultAcl;
import dev.belfry.sql.catalog.Securable;
import java.util.Collection;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/**
 * Gives the objects that a statement creates the privileges that their owner has set for new ones.
 */
final class DefaultPrivileges {
  private DefaultPrivileges() {}

  static <T> T around(WriteTransaction transaction, Supplier<T> creation) {
    Collection<DefaultAcl> defaults = DefaultAcl.all(transaction).values();
    if (defaults.isEmpty()) {
      return creation.get();
    }
    AtomicReference<T> result = new AtomicReference<>();
    for (CatalogObject object : transaction.objectsCreatedBy(() -> result.set(creation.get()))) {
      Securable kind = Securable.of(object.kind()).orElse(null);
      if (kind != null && Acl.holderOf(transaction, object).isEmpty()) {
        Acl acl = aclOf(DefaultAcl.usual(kind, object.owner(), CatalogObject.NO_SCHEMA), defaults);
        for (Acl.Grant grant : aclOf(
                new DefaultAcl(kind, object.owner(), object.schemaOid(), Acl.EMPTY), defaults)
            .grants()) {
          acl = acl.with(grant);
        }
        if (!acl.equals(Acl.usual(kind, object.owner()))) {
          acl.store(transaction, object);
        }
      }
    }
    return requireNonNull(result.get());
  }

  private static Acl aclOf(DefaultAcl usual, Collection<DefaultAcl> defaults) {
    return defaults.stream().filter(usual::isLike).findAny().orElse(usual).acl();
  }
}
