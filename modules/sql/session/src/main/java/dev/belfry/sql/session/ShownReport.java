package dev.belfry.sql.session;

import static dev.belfry.sql.spi.type.Types.INT8;
import static dev.belfry.sql.spi.type.Types.TEXT;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Report;
import dev.belfry.slots.extension.ExtensionStatus;
import dev.belfry.sql.catalog.Actor;
import dev.belfry.sql.extension.InstalledExtensions;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What SHOW lists besides settings: a report of texts and then numbers. */
record ShownReport(
    Function<ReadTransaction, Stream<@Nullable Object[]>> source,
    List<String> texts,
    List<String> numbers) {
  private static final ImmutableMap<String, ShownReport> ALL = ImmutableMap.of(
      "channels",
      ofEngine(
          ReadTransaction::describeChannels,
          List.of("channel", "table", "retention"),
          List.of("first_position", "last_position", "notifications", "bytes")),
      "subscriptions",
      ofEngine(
          ReadTransaction::describeBookmarks,
          List.of("channel", "name"),
          List.of("position", "behind", "lost")),
      "extensions",
      new ShownReport(
          transaction -> extensions(), List.of("extension", "state", "reason"), List.of()));

  static Optional<ShownReport> named(@Nullable String name) {
    return Optional.ofNullable(name).map(ALL::get);
  }

  List<ResultColumn> columns() {
    return Stream.concat(
            texts.stream().map(name -> ResultColumn.of(name, TEXT)),
            numbers.stream().map(name -> ResultColumn.of(name, INT8)))
        .toList();
  }

  /** A feed's rows tell of its table, so they are only for who may read that. */
  List<@Nullable Object[]> rows(ReadTransaction transaction, Actor actor) {
    return source
        .apply(transaction)
        .filter(row -> !texts.get(0).equals("channel")
            || transaction.findChannel(String.valueOf(row[0])).stream()
                .allMatch(channel -> actor.mayHear(channel, transaction)))
        .toList();
  }

  private static ShownReport ofEngine(
      Function<ReadTransaction, Report> source, List<String> texts, List<String> numbers) {
    return new ShownReport(
        source.andThen(report -> IntStream.range(0, report.rows().size())
            .mapToObj(row -> Stream.concat(texts.stream(), numbers.stream())
                .map(name -> report.get(row, name))
                .toArray())),
        texts,
        numbers);
  }

  private static Stream<@Nullable Object[]> extensions() {
    return InstalledExtensions.POINT.statuses().stream()
        .sorted(Comparator.comparing(ExtensionStatus::name))
        .map(one -> new Object[] {one.name(), Ascii.toLowerCase(one.state().name()), one.reason()});
  }
}
