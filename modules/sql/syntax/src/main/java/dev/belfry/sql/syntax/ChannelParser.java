package dev.belfry.sql.syntax;

import com.google.common.primitives.Longs;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Bookmark;
import dev.belfry.api.ChannelPattern;
import dev.belfry.api.Retention;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Token.Kind;
import java.util.function.Function;

/** Parses the statements about channels, each after the words that name it. */
record ChannelParser(TokenStream in) {
  Statement listen(Grammar grammar) {
    if (in.accept("like")) {
      return new Statement.ListenLike(literal(ChannelPattern::of), true);
    }
    String channel = in.name();
    if (in.accept("for")) {
      if (!(grammar.writes.statement() instanceof Statement.Select query)) {
        throw SqlError.NOT_SUPPORTED.because("a live query cannot write");
      }
      return new Statement.ListenFor(channel, query, false);
    }
    if (!in.accept("from")) {
      return new Statement.Listen(channel);
    }
    return in.accept("subscription")
        ? new Statement.ListenFrom(channel, 0, Bookmark.subscription(channel, in.name()))
        : new Statement.ListenFrom(channel, position(), null);
  }

  Statement unlisten() {
    return in.accept("like")
        ? new Statement.ListenLike(literal(ChannelPattern::of), false)
        : new Statement.Unlisten(in.accept("*") ? null : in.name());
  }

  Statement create() {
    boolean ifAbsent = in.accept("if", "not", "exists");
    String name = in.name();
    QualifiedName table = null;
    if (in.accept("for")) {
      in.expect("table");
      table = QualifiedName.read(in);
    }
    return new Statement.CreateChannel(
        name, ifAbsent, table, in.accept("retain") ? literal(Retention::parse) : null);
  }

  Statement alter() {
    String name = in.name();
    in.expect("retain");
    return new Statement.AlterChannel(name, literal(Retention::parse));
  }

  Statement drop() {
    return new Statement.DropChannels(in.accept("if", "exists"), in.commaList(in::name));
  }

  Statement dropSubscription() {
    boolean ifExists = in.accept("if", "exists");
    String name = in.name();
    in.expect("on");
    return new Statement.DropSubscription(ifExists, Bookmark.subscription(in.name(), name));
  }

  private long position() {
    if (in.atStatementEnd()) {
      throw in.unexpected();
    }
    if (in.at(Kind.PARAMETER)) {
      throw in.unsupported("a parameter as a position");
    }
    String text = in.at("-") ? "-" + in.peek(1).value() : in.peek().value();
    Long position = Longs.tryParse(text);
    if (position == null || text.startsWith("-")) {
      throw in.failure(
          SqlError.BAD_PARAMETER,
          "invalid position %s: expected a whole number, or 0 for the oldest"
              .formatted(SqlError.quote(text)));
    }
    in.take();
    return position;
  }

  /** Reads a string, whose faults are reported at its place in the text. */
  private <T> T literal(Function<String, T> reader) {
    if (!in.at(Kind.STRING)) {
      throw in.unexpected();
    }
    T value;
    try {
      value = reader.apply(in.peek().value());
    } catch (BelfryException e) {
      throw in.failure(SqlError.BAD_PARAMETER, e.getMessage());
    }
    in.take();
    return value;
  }
}
