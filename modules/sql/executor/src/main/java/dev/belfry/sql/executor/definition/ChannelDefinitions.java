package dev.belfry.sql.executor.definition;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Channel;
import dev.belfry.api.Retention;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.Actor;
import dev.belfry.sql.catalog.Privilege;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Statement;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs the statements that define channels. Each returns its command tag. */
record ChannelDefinitions(WriteTransaction transaction, Actor actor) {
  String create(Statement.CreateChannel create, @Nullable Table table) {
    if (table == null) {
      actor.checkInDatabase(Privilege.CREATE);
    }
    Retention retention = create.retention();
    Channel channel =
        table == null ? Channel.of(create.name()) : Channel.feed(create.name(), table);
    tolerating(
        create.ifAbsent(),
        SqlState.DUPLICATE_OBJECT,
        () -> transaction.create(retention == null ? channel : channel.retain(retention)));
    return "CREATE CHANNEL";
  }

  String alter(Statement.AlterChannel alter) {
    checkOwner(alter.name());
    transaction.alter(transaction
        .findChannel(alter.name())
        .orElse(Channel.of(alter.name()))
        .retain(alter.retention()));
    return "ALTER CHANNEL";
  }

  String drop(Statement.DropChannels drop) {
    drop.names().forEach(this::checkOwner);
    drop.names().stream()
        .distinct()
        .forEach(name -> tolerating(
            drop.ifExists(), SqlState.UNKNOWN_OBJECT, () -> transaction.drop(Channel.of(name))));
    return "DROP CHANNEL";
  }

  String drop(Statement.DropSubscription drop) {
    tolerating(drop.ifExists(), SqlState.UNKNOWN_OBJECT, () -> {
      Subscriptions owners = new Subscriptions(transaction, actor);
      if (transaction.position(drop.subscription()).isPresent()) {
        owners.checkOwner(drop.subscription());
        owners.forget(drop.subscription());
      }
      if (!transaction.removePosition(drop.subscription())) {
        throw SqlError.UNKNOWN_OBJECT.because("there is no " + drop.subscription());
      }
    });
    return "DROP SUBSCRIPTION";
  }

  void dropFeedsOf(String table) {
    for (Channel channel : transaction.channels()) {
      if (channel.table().equals(Optional.of(table))) {
        tolerating(true, SqlState.UNKNOWN_OBJECT, () -> transaction.drop(channel));
      }
    }
  }

  private void checkOwner(String channel) {
    if (!actor.isSuperuser()) {
      transaction.objectsOfKind("channel").stream()
          .filter(object -> object.name().equals(channel))
          .forEach(actor::checkOwns);
    }
  }

  /** Trying first also covers another session that is doing the same. */
  private static void tolerating(boolean tolerant, String code, Runnable change) {
    try {
      change.run();
    } catch (BelfryException e) {
      if (!tolerant || !e.code().equals(code)) {
        throw e;
      }
    }
  }
}
