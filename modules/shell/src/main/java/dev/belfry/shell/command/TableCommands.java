package dev.belfry.shell.command;

import dev.belfry.api.Aggregate;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.LockWait;
import dev.belfry.api.Report;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.api.Table;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.TableNames;
import dev.belfry.shell.text.Values;
import dev.belfry.sql.session.RuleSummary;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code table:} commands that need no file. */
final class TableCommands {
  private TableCommands() {}

  /** Splits {@code NAME=VALUE}, or whatever {@code shape} shows, at its first {@code mark}. */
  static List<String> pair(String text, char mark, String shape) {
    int at = text.indexOf(mark);
    if (at < 1) {
      throw new ShellFailure(Values.quote(text) + " is not of the form " + shape);
    }
    return List.of(text.substring(0, at), text.substring(at + 1));
  }

  /** A command whose first argument is a table. */
  abstract static class OnTable extends ShellCommand {
    @Parameters(index = "0", paramLabel = "TABLE", description = "The table.")
    String table = "";
  }

  @Command(description = "List the tables.")
  static final class ListTables extends ShellCommand {
    @Override
    public void run(Call call) throws IOException {
      call.show(call.sessions().current().read(transaction -> {
        Report.Builder report =
            Report.builder("table", "rows", "columns", "primary_key", "indexes");
        for (Table table : transaction.tables()) {
          report.row(
              table.qualifiedName(),
              NameLookup.isPartitioned(transaction, table)
                  ? null
                  : transaction.aggregate(Scan.of(table), Aggregate.count()),
              table.columns().size(),
              String.join(", ", NameLookup.of(table.primaryKey())),
              String.join(
                  ", ",
                  transaction.indexes(table).stream().skip(1).map(Index::name).toList()));
        }
        return report.build();
      }));
    }
  }

  @Command(description = "List the schemas, views and sequences.")
  static final class ListObjects extends ShellCommand {
    private static final Set<String> KINDS =
        Set.of(CatalogObject.SCHEMA, CatalogObject.VIEW, SequenceDefinition.KIND);

    @Override
    public void run(Call call) throws IOException {
      call.show(call.sessions().current().read(transaction -> {
        Report.Builder report = Report.builder("kind", "schema", "name", "owner");
        for (CatalogObject object : transaction.objects()) {
          if (KINDS.contains(object.kind())) {
            String schema = transaction
                .findObject(object.schemaOid())
                .map(CatalogObject::name)
                .orElse(null);
            report.row(object.kind(), schema, object.name(), object.owner());
          }
        }
        return report.build();
      }));
    }
  }

  @Command(description = "Show a table's columns, indexes, constraints, triggers and privileges.")
  static final class Describe extends OnTable {
    @Override
    public void run(Call call) throws IOException {
      List<Index> indexes = call.sessions()
          .current()
          .read(transaction -> transaction.indexes(NameLookup.table(transaction, table)));
      Table described = indexes.get(0).table();
      Report.Builder report = Report.builder("column", "type", "nullable", "primary_key");
      for (Column<?> column : described.columns()) {
        report.row(
            column.name(),
            column.typeName(),
            column.isNullable(),
            described.primaryKey().contains(column));
      }
      call.show(report.build());
      for (Index index : indexes.subList(1, indexes.size())) {
        call.say((index.isUnique() ? "Unique index " : "Index ") + index);
      }
      for (RuleSummary rule :
          call.sessions().current().read(transaction -> RuleSummary.of(described, transaction))) {
        call.say(Character.toUpperCase(rule.kind().charAt(0)) + rule.kind().substring(1) + " "
            + rule.name() + ": " + rule.details());
      }
    }
  }

  @Command(
      description = "Create an empty table.",
      footer = "%nExample: table:create orders id:int8 region:text cents:int8 --key id")
  static final class Create extends OnTable {
    @Parameters(
        index = "1..*",
        arity = "1..*",
        split = ",",
        paramLabel = "NAME:TYPE",
        description =
            "A column of type bool, int2, int4, int8, float8, numeric, text, bytea, uuid, date, timestamp or timestamptz.")
    List<String> columns = new ArrayList<>();

    @Option(
        names = "--key",
        split = ",",
        paramLabel = "NAME",
        description = "The columns of the primary key.")
    List<String> key = new ArrayList<>();

    @Override
    public void run(Call call) throws IOException {
      call.sessions().current().write(transaction -> {
        Table.Builder builder = TableNames.newTable(transaction, table);
        for (String column : columns) {
          List<String> parts = pair(column, ':', "NAME:TYPE");
          builder.columns(Values.column(transaction, parts.get(0), parts.get(1)));
        }
        Table created =
            builder.primaryKey(NameLookup.columns(builder.build(), key)).build();
        transaction.create(created);
        return created;
      });
      call.say("Created table " + table + ".");
    }
  }

  @Command(
      description = "Add a row.",
      footer = "%nExample: table:insert orders id=7 region=eu cents=1250")
  static final class Insert extends OnTable {
    @Parameters(
        index = "1..*",
        paramLabel = "COLUMN=VALUE",
        description = "A column left out gets its default, or NULL.")
    List<String> values = new ArrayList<>();

    @Option(
        names = "--replace",
        description = "Replace the row with this primary key, if there is one.")
    boolean replace;

    @Override
    public void run(Call call) throws IOException {
      call.sessions().current().write(transaction -> {
        Table target = NameLookup.table(transaction, table);
        Row.Builder row = target.row();
        for (String value : values) {
          List<String> parts = pair(value, '=', "COLUMN=VALUE");
          Column<?> column = NameLookup.column(target, parts.get(0));
          row.set(target.position(column), Values.parse(transaction, column, parts.get(1)));
        }
        return replace ? transaction.upsert(row.build()) : transaction.insert(row.build());
      });
      call.say("Wrote 1 row.");
    }
  }

  @Command(description = "Remove the rows that pass some conditions.", footer = Conditions.HELP)
  static final class Delete extends OnTable {
    @Parameters(
        index = "1..*",
        arity = "1..*",
        paramLabel = "CONDITION",
        description = "See below.")
    List<String> conditions = new ArrayList<>();

    @Override
    public void run(Call call) throws IOException {
      long rows = call.sessions().current().write(transaction -> {
        Table target = transaction.lockForWriting(
            NameLookup.holdingRows(transaction, NameLookup.table(transaction, table)));
        return transaction
            .lock(new Conditions(transaction).apply(Scan.of(target), conditions), LockWait.WAIT)
            .stream()
            .filter(transaction::delete)
            .count();
      });
      call.say("Deleted " + Values.count(rows, "row") + ".");
    }
  }

  @Command(description = "Remove a table with its rows and indexes.")
  static final class Drop extends OnTable {
    @Override
    public void run(Call call) throws IOException {
      call.sessions().current().write(transaction -> {
        transaction.drop(NameLookup.table(transaction, table));
        return table;
      });
      call.say("Dropped table " + table + ".");
    }
  }
}
