package dev.belfry.sql.session;

import dev.belfry.api.Notification;
import dev.belfry.api.ReadTransaction;
import dev.belfry.sql.catalog.Actor;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Keeps the events of a feed from a session that may not read its table. */
final class FeedRights {
  private final SessionContext context;

  /**
   * The retained channels that it could hear when last seen, for what they send just before they
   * are dropped.
   */
  private final Set<String> lastAllowed = new HashSet<>();

  FeedRights(SessionContext context) {
    this.context = context;
  }

  /** Fails if the channel is such a feed. */
  void check(String channel) {
    Actor actor = context.actor();
    if (!actor.isSuperuser()) {
      ReadTransaction transaction = context.transaction();
      if (transaction
          .findChannel(channel)
          .filter(found -> !actor.mayHear(found, transaction))
          .isPresent()) {
        throw Actor.denied("feed", channel);
      }
      remember(channel, transaction);
    }
  }

  /** Those that it may hear now. The session may be in a transaction, so another looks that up. */
  List<Notification> filter(List<Notification> batch) {
    if (context.actor().isSuperuser() || batch.stream().noneMatch(Notification::isRetained)) {
      return batch;
    }
    return context.session().database().read(transaction -> {
      batch.stream()
          .filter(Notification::isRetained)
          .map(Notification::channel)
          .distinct()
          .forEach(name -> remember(name, transaction));
      return batch.stream()
          .filter(one -> !one.isRetained() || lastAllowed.contains(one.channel()))
          .toList();
    });
  }

  private void remember(String name, ReadTransaction transaction) {
    transaction.findChannel(name).ifPresent(channel -> {
      lastAllowed.remove(name);
      if (context.actor().mayHear(channel, transaction)) {
        lastAllowed.add(name);
      }
    });
  }
}
