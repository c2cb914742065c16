package dev.belfry.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Belfry;
import dev.belfry.shell.command.Commands;
import dev.belfry.sql.api.Sql;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandsTest extends ShellFixture {
  @BeforeEach
  void fill() throws IOException {
    write("t.csv", "id,city,n\n1,Oslo,5\n2,東京,-30\n3,\"Paris, TX\",\n4,Oslo,700\n");
    run("table:import t t.csv; index:create by_city t city,n:desc:nulls-last");
  }

  @Test
  void showsAndObeysConstraints() {
    run(
        "sql 'CREATE TABLE tree (id int PRIMARY KEY, parent int REFERENCES tree, twice int GENERATED ALWAYS AS (id * 2) STORED)'");
    run("table:insert tree id=1 parent=1");
    assertThat(run("table:describe tree"))
        .contains(
            "Foreign key tree_parent_fkey: (parent) references tree (id)",
            "Generated twice: (id * 2)");
    assertThat(run("sql --format csv 'TABLE tree'")).contains("1,1,2");
  }

  @Test
  void namesTablesInOtherSchemas() {
    run("sql 'CREATE SCHEMA sales CREATE VIEW one AS SELECT 1'");
    run("table:create sales.orders id:int8 --key id");
    run("table:create no.schema id:int8");
    run("table:insert sales.orders id=7");
    assertThat(
            run(
                "sql --format csv 'SELECT id FROM sales.orders, \"no.schema\" AS other (n) UNION TABLE sales.orders'"))
        .contains("7");
    assertThat(run("table:list --format csv")).contains("sales.orders,1");
    assertThat(run("table:objects --format csv")).contains("view,sales,one");
  }

  @Test
  void alignsByWhatTheTerminalShows() {
    assertThat(run("index:scan t --limit 3")).isEqualTo("""
        id  city         n
        --  ---------  ---
         1  Oslo         5
         2  東京       -30
         3  Paris, TX
        (3 rows)
        """);
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
      by_city city=Oslo,Rome           | 4 1
      by_city city=Oslo --backward     | 1 4
      by_city 'city="Paris, TX",東京'  | 3 2
      by_city city:prefix=P            | 3
      t n:ge=5 n:lt=700                | 1
      t n:gt=4.5 --workers 2           | 1 4
      t 'n <= -30'                     | 2
      t n:null                         | 3
      t n:notnull --limit=2            | 1 2
      by_city city,id:gt=Oslo,1        | 4 3 2
      """)
  void scansByConditions(String scan, String ids) {
    assertThat(run("index:scan " + scan + " --columns id --format csv"))
        .isEqualTo("id\n" + ids.replace(' ', '\n') + "\n");
  }

  @Test
  void totalsByGroup() {
    assertThat(run("index:scan t id=1,2,4 --by city --count --sum n --max n --format json"))
        .isEqualTo("""
        [{"city": "Oslo", "count": 2, "sum_n": 705, "max_n": 700},
         {"city": "東京", "count": 1, "sum_n": -30, "max_n": -30}]
        """);
  }

  @Test
  void resultsWorkInVariablesAndPipes() {
    assertThat(run("n = (index:scan t --count); m = index:scan t --min n; echo $n $m"))
        .isEqualTo("4 -30\n");
    assertThat(run("each (index:scan t city=Oslo) { echo ($it get n) }")).isEqualTo("5\n700\n");
    assertThat(run("index:scan t --format csv | head -n 2")).isEqualTo("id,city,n\n1,Oslo,5\n");
  }

  @ParameterizedTest
  @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
      table:lst                             ~ Did you mean table:list?
      index:scan t --limt 1                 ~ Did you mean --limit?
      index:scan by_cty                     ~ Did you mean by_city?
      index:scan t cty=1                    ~ Did you mean city?
      index:scan t n=five                   ~ "five" is not a valid int4 for column "n"
      index:scan t n:gte=5                  ~ is not a condition
      index:scan t n>=5                     ~ COLUMN:ge=VALUE
      index:scan t n < 5                    ~ COLUMN:lt=VALUE
      notify:send c "costs $5"              ~ $5 is not set
      notify:send c {"a":1}                 ~ single quotes
      notify:unlisten *                     ~ single quotes
      notify:send c "it's"                  ~ syntax error
      notify:poll --timeout soon            ~ "soon"
      index:create u t city --unique        ~ Oslo
      plugin:use queue nope                 ~ "nope"
      session:commit                        ~ has no transaction
      session:cancel 99999                  ~ no session "99999"
      table:import u nope.csv               ~ nope.csv
      table:export t nope/t.csv             ~ nope
      index:scan nope | cat                 ~ "nope"
      cat nope | cat                        ~ nope
      each [1 2] { index:scan nope | cat }  ~ "nope"
      """)
  void badInputStopsTheScriptWithOneLine(String command, String message) {
    assertThat(refusal(command + "; echo reached")).contains(message);
    assertThat(out.toString(UTF_8)).doesNotContain("reached");
    assertThat(folder.toFile().list()).containsExactly("t.csv");
  }

  @Test
  void scriptFailureNamesItsLine() {
    assertThat(shell.run("echo 1\n\n# note\ntable:drop nope", "s.gogo")).isOne();
    assertThat(err.toString(UTF_8)).startsWith("s.gogo:4: table:drop");
  }

  @Test
  void payloadsStayAsTypedAndCannotDriveTheTerminal() {
    run("notify:listen c; notify:send c 007; notify:send c '\u001b[2J\n$1'");
    assertThat(run("notify:poll")).contains("007\n", "\\u001b[2J\\n$1\n").doesNotContain("\u001b");
    assertThat(run("notify:unlisten --all; notify:send c x; notify:poll"))
        .contains("(0 notifications)");
  }

  @Test
  void sessionsSeeOnlyCommittedWork() {
    run("session:begin; table:delete t city=Oslo; table:insert t id=2 n=1 --replace");
    String count = "echo (index:scan t --count)";
    assertThat(run(count)).isEqualTo("2\n");
    assertThat(run("session:open second --database " + database + "; " + count)).endsWith("\n4\n");
    assertThat(run("session:use first; session:commit; session:use second; " + count))
        .endsWith("\n2\n");
  }

  @Test
  void interruptEndsTheCommandAndNotTheShell() {
    run("kept = 42");
    CompletableFuture<Integer> status =
        CompletableFuture.supplyAsync(() -> shell.run("notify:tail c; echo reached", null));
    while (!out.toString(UTF_8).contains("Waiting") && !status.isDone()) {
      Thread.onSpinWait();
    }
    shell.interrupt();
    assertThat(status.join()).isOne();
    assertThat(err.toString(UTF_8)).isEqualTo("cancelled\n");
    assertThat(belfry.management().channels().rows()).isEmpty();
    assertThat(run("echo $kept (index:scan t --count)")).isEqualTo("42 4\n");
  }

  @Test
  void watchShowsRowsAndThenDifferences() {
    run("belfry:sql 'CREATE TABLE w (k int, n int); INSERT INTO w VALUES (1, 5), (2, 6)'");
    out.reset();
    CompletableFuture<Integer> status = CompletableFuture.supplyAsync(() ->
        shell.run("belfry:watch 'SELECT n FROM w WHERE k = $1' 1 --limit 2 --format csv", null));
    while (!out.toString(UTF_8).contains("sync") && !status.isDone()) {
      Thread.onSpinWait();
    }
    try (Sql sql = Sql.open(belfry, database)) {
      sql.query("UPDATE w SET n = n + 2");
    }
    assertThat(status.join()).as(err.toString(UTF_8)).isZero();
    assertThat(out.toString(UTF_8)).isEqualTo("op,n\ninsert,5\nsync,\ndelete,5\ninsert,7\nsync,\n");
  }

  @Test
  void maintenanceKeepsTheData() {
    run("belfry:checkpoint; belfry:compact; belfry:backup copy");
    assertThat(run("index:check t --format csv"))
        .isEqualTo("index,result\nt_pkey,sound\nby_city,sound\n");
    try (Belfry copy = Belfry.open(folder.resolve("copy"))) {
      assertThat(copy.database(database)
              .<Integer>read(transaction -> transaction.tables().size()))
          .isOne();
    }
  }

  @Test
  void everyCommandHasHelp() {
    String list = run("help");
    for (String name : Commands.names()) {
      assertThat(list).contains(name);
      assertThat(run("help " + name)).startsWith("Usage: " + name).isEqualTo(run(name + " --help"));
    }
  }
}
