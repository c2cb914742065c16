package dev.belfry.sql;

import static dev.belfry.sql.error.Failure.quote;

import dev.belfry.api.Bookmark;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.expression.Functions;
import dev.belfry.sql.expression.Values;
import dev.belfry.sql.plan.Outcome;
import dev.belfry.sql.plan.Rows;
import dev.belfry.sql.session.Variables;
import dev.belfry.sql.syntax.Statement;
import dev.belfry.sql.type.ResultColumn;
import dev.belfry.sql.type.SqlType;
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
    Optional<Listing> listing = Listing.named(name);
    if (listing.isPresent()) {
      return listing.get().columns();
    }
    return (name == null ? Stream.of("name", "setting") : Stream.of(Variables.spellingOf(name)))
        .map(column -> ResultColumn.of(column, SqlType.TEXT))
        .toList();
  }

  Outcome run(Statement statement) {
    WriteTransaction transaction = context.transaction();
    if (statement instanceof Statement.Notify notify) {
      Functions.notify(context, notify.channel(), notify.payload());
      return Outcome.of("NOTIFY");
    } else if (statement instanceof Statement.Listen listen) {
      transaction.listen(listen.channel());
      return Outcome.of("LISTEN");
    } else if (statement instanceof Statement.ListenFrom from) {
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
    } else if (statement instanceof Statement.Show show) {
      return Outcome.of("SHOW", Rows.of(show(show.name())));
    } else if (statement instanceof Statement.Forget forget) {
      return Outcome.of(forget.isPortal() ? close(forget.name()) : deallocate(forget.name()));
    }
    discardAll(transaction);
    return Outcome.of("DISCARD ALL");
  }

  private static void unlisten(WriteTransaction transaction, @Nullable String channel) {
    if (channel == null) {
      transaction.unlistenAll();
    } else {
      transaction.unlisten(channel);
    }
  }

  private void set(Statement.SetVariable set) {
    String name = set.name();
    if (name == null) {
      context.variables.resetAll();
    } else {
      context.block.set(name, set.value(), set.local());
    }
  }

  private List<Values> show(@Nullable String name) {
    Optional<Listing> listing = Listing.named(name);
    if (listing.isPresent()) {
      return listing.get().rows(context.transaction());
    }
    if (name != null) {
      return List.of(Values.of(new Object[] {context.setting(name)}));
    }
    List<Values> rows = new ArrayList<>();
    context.variables.all().forEach((key, value) -> rows.add(Values.of(new Object[] {key, value})));
    return rows;
  }

  private String deallocate(@Nullable String name) {
    if (name == null) {
      context.prepared.deallocateAll();
      return "DEALLOCATE ALL";
    }
    if (!context.prepared.deallocate(name)) {
      throw Failure.UNKNOWN_STATEMENT.because("there is no prepared statement " + quote(name));
    }
    return "DEALLOCATE";
  }

  private String close(@Nullable String name) {
    if (name == null) {
      context.prepared.closeAllPortals();
      return "CLOSE CURSOR ALL";
    }
    if (!context.prepared.closePortal(name)) {
      throw Failure.UNKNOWN_PORTAL.because("there is no cursor " + quote(name));
    }
    return "CLOSE CURSOR";
  }

  private void discardAll(WriteTransaction transaction) {
    if (context.block.isExplicit()) {
      throw Failure.ACTIVE_TRANSACTION.because("DISCARD ALL cannot run inside a transaction");
    }
    context.prepared.closeAllPortals();
    context.prepared.deallocateAll();
    context.variables.resetAll();
    transaction.unlistenAll();
  }
}
