package dev.belfry.sql.executor.definition;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.Bookmark;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.ObjectDefinition;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.Actor;
import dev.belfry.sql.catalog.Roles;
import dev.belfry.sql.spi.error.SqlError;
import java.util.List;
import java.util.UUID;

/** Knows who owns each named subscription. One without a record belongs to {@link Roles#HOST}. */
public record Subscriptions(WriteTransaction transaction, Actor actor) {
  private static final String KIND = "subscription";

  /** Fails unless the actor may move it. One that is new becomes theirs. */
  public void claim(Bookmark subscription) {
    if (transaction.position(subscription).isPresent()) {
      checkOwner(subscription);
      return;
    }
    String channel = subscription.channel().orElseThrow();
    if (transaction
        .findChannel(channel)
        .filter(found -> !actor.mayHear(found, transaction))
        .isPresent()) {
      throw Actor.denied("feed", channel);
    }
    forget(subscription);
    if (!actor.name().equals(Roles.HOST)) {
      transaction.create(ObjectDefinition.of(KIND, CatalogObject.NO_SCHEMA, nameOf(subscription))
          .sharingName()
          .ownedBy(actor.name()));
    }
  }

  void checkOwner(Bookmark subscription) {
    if (!actor.isSuperuser()
        && !actor.actsFor(recordsOf(subscription).stream()
            .map(CatalogObject::owner)
            .findFirst()
            .orElse(Roles.HOST))) {
      throw SqlError.NOT_PERMITTED.because("only the owner of " + subscription + " may do this");
    }
  }

  void forget(Bookmark subscription) {
    recordsOf(subscription).forEach(record -> transaction.dropObject(record.oid()));
  }

  private List<CatalogObject> recordsOf(Bookmark subscription) {
    return transaction.findObjects(KIND, CatalogObject.NO_SCHEMA, nameOf(subscription));
  }

  /** Its two names together may be too long for one. */
  private static String nameOf(Bookmark subscription) {
    return UUID.nameUUIDFromBytes(
            (subscription.channel().orElseThrow() + '\0' + subscription.name()).getBytes(UTF_8))
        .toString();
  }
}
