package dev.belfry.sql;

import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Report;
import dev.belfry.sql.expression.Values;
import dev.belfry.sql.type.ResultColumn;
import dev.belfry.sql.type.SqlType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What SHOW lists besides settings: one of the engine's reports, of texts and then numbers. */
record Listing(Function<ReadTransaction, Report> source, List<String> texts, List<String> numbers) {
  private static final Map<String, Listing> ALL = Map.of(
      "channels",
      new Listing(
          ReadTransaction::describeChannels,
          List.of("channel", "table", "retention"),
          List.of("first_position", "last_position", "notifications", "bytes")),
      "subscriptions",
      new Listing(
          ReadTransaction::describeBookmarks,
          List.of("channel", "name"),
          List.of("position", "behind", "lost")));

  static Optional<Listing> named(@Nullable String name) {
    return Optional.ofNullable(name).map(ALL::get);
  }

  List<ResultColumn> columns() {
    return Stream.concat(
            texts.stream().map(name -> ResultColumn.of(name, SqlType.TEXT)),
            numbers.stream().map(name -> ResultColumn.of(name, SqlType.INT8)))
        .toList();
  }

  List<Values> rows(ReadTransaction transaction) {
    Report report = source.apply(transaction);
    return IntStream.range(0, report.rows().size())
        .mapToObj(row -> Values.of(Stream.concat(texts.stream(), numbers.stream())
            .map(name -> report.get(row, name))
            .toArray()))
        .toList();
  }
}
