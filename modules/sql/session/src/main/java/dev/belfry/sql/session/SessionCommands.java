package dev.belfry.sql.session;

import static dev.belfry.sql.spi.type.Types.TEXT;

import dev.belfry.api.Bookmark;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.executor.Outcome;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.state.SessionSettings;
import dev.belfry.sql.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the statements about the session itself: notifications, settings and resets. */
record SessionCommands(SessionContext context) {
  static List<ResultColumn> columnsOf(Statement statement) {
    if (!(statement instanceof Statement.Show show)) {
      return List.of();
    }
    String name = show.name();
    Optional<ShownReport> report = ShownReport.named(name);
    if (report.isPresent()) {
      return report.get().columns();
    }
    return (name == null
            ? Stream.of("name", "setting")
            : Stream.of(SessionSettings.spellingOf(name)))
        .map(column -> ResultColumn.of(column, TEXT))
        .toList();
  }

  Outcome run(Statement statement) {
    WriteTransaction transaction = context.transaction();
    if (statement instanceof Statement.Notify notify) {
      context.publish(notify.channel(), notify.payload());
      return Outcome.of("NOTIFY");
    } else if (statement instanceof Statement.Listen listen) {
      context.feeds.check(listen.channel());
      transaction.listen(listen.channel());
      return Outcome.of("LISTEN");
    } else if (statement instanceof Statement.ListenFrom from) {
      context.feeds.check(from.channel());
      Bookmark subscription = from.subscription();
      transaction.listenFrom(
          from.channel(),
          subscription == null
              ? from.position()
              : transaction.position(subscription).orElse(0));
      return Outcome.of("LISTEN");
    } else if (statement instanceof Statement.ListenLike like && like.listen()) {
      transaction.listen(like.pattern());
      return Outcome.of("LISTEN");
    } else if (statement instanceof Statement.ListenLike like) {
      transaction.unlisten(like.pattern());
      return Outcome.of("UNLISTEN");
    } else if (statement instanceof Statement.Unlisten unlisten) {
      unlisten(transaction, unlisten.channel());
      return Outcome.of("UNLISTEN");
    } else if (statement instanceof Statement.SetVariable set) {
      set(set);
      return Outcome.of(set.tag());

    } else if (statement instanceof Statement.Forget forget) {
      return Outcome.of(forget.isPortal() ? close(forget.name()) : deallocate(forget.name()));
    }
    discardAll(transaction);
    return Outcome.of("DISCARD ALL");
  }

  private void unlisten(WriteTransaction transaction, @Nullable String channel) {
    context.live.unlisten(channel);
    if (channel == null) {
      transaction.unlistenAll();
    } else {
      transaction.unlisten(channel);
    }
  }

  private void set(Statement.SetVariable set) {
    String name = set.name();
    if (name == null) {
      context.settings.resetAll();
    } else {
      context.block.set(name, set.value(), set.local());
    }
  }

  List<@Nullable Object[]> show(@Nullable String name) {
    WriteTransaction transaction = context.transaction();
    Optional<ShownReport> report = ShownReport.named(name);
    if (report.isPresent()) {
      return report.get().rows(transaction, context.actor());
    }
    List<@Nullable Object[]> rows = new ArrayList<>();
    if (name != null) {
      rows.add(new Object[] {context.setting(name)});
    } else {
      context.settings.all().forEach((key, value) -> rows.add(new Object[] {key, value}));
    }
    return rows;
  }

  private String deallocate(@Nullable String name) {
    if (name == null) {
      context.prepared.clear();
      context.named.deallocateAll();
      return "DEALLOCATE ALL";
    }
    if (!context.prepared.remove(name) && !context.named.deallocate(name)) {
      throw PreparedStatements.unknown(name);
    }
    return "DEALLOCATE";
  }

  private String close(@Nullable String name) {
    if (name == null) {
      context.cursors.closeAll();
      context.named.closeAllPortals();
      return "CLOSE CURSOR ALL";
    }
    if (!context.cursors.close(name) && !context.named.closePortal(name)) {
      throw Cursors.unknown(name);
    }
    return "CLOSE CURSOR";
  }

  private void discardAll(WriteTransaction transaction) {
    if (context.block.isExplicit()) {
      throw SqlError.ACTIVE_TRANSACTION.because("DISCARD ALL cannot run inside a transaction");
    }
    close(null);
    deallocate(null);
    context.settings.set("session_authorization", null, false);
    context.settings.resetAll();
    unlisten(transaction, null);
    context.session().unlockAll();
    context.session().forgetSequences();
    context.schemas.discardTemporary();
  }
}
