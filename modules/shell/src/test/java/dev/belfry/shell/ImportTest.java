package dev.belfry.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.attribute.PosixFilePermissions.fromString;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.belfry.api.Column;
import dev.belfry.api.Numeric;
import dev.belfry.api.Row;
import dev.belfry.api.Scan;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImportTest extends ShellFixture {
  private static final String ORDERS = """
      id,full_name,ordered,total,zip
      1,Zoë Müller,2024-01-05,1234.50,"00501"
      2,José Peña,2024-02-17,-7.25,
      """;
  private static final String PLAIN = ORDERS.replace("\"", "");

  static Stream<Arguments> savedOtherwise() {
    String european = PLAIN.replace(',', ';').replace('.', ',');
    return Stream.of(
        arguments("as it is", PLAIN),
        arguments("Windows line ends", PLAIN.replace("\n", "\r\n")),
        arguments("old Mac line ends", PLAIN.replace('\n', '\r')),
        arguments("no last line end", PLAIN.strip()),
        arguments("byte order mark", "\uFEFF" + PLAIN),
        arguments("tabs", PLAIN.replace(',', '\t')),
        arguments("separator line", "sep=;\n" + PLAIN.replace(',', ';')),
        arguments("decimal commas", european),
        arguments("thousands points", european.replace("1234", "1.234")),
        arguments("thousands spaces", european.replace("1234", "1\u00a0234")),
        arguments("thousands commas", PLAIN.replace("1234.50", "\"1,234.50\"")),
        arguments("typographic minus", PLAIN.replace("-7", "\u22127")),
        arguments("brackets", PLAIN.replace("-7.25", "(7.25)")),
        arguments("title", "Orders\n\n" + PLAIN),
        arguments("padded title", "Orders,,,,\nExported:,today,,,\n,,,,\n" + PLAIN),
        arguments("empty rows", PLAIN.replace("\n2", "\n\n  \n,,,,\n2") + ",,,,\n\n"),
        arguments("header case and spaces", PLAIN.replace("id,full_name,", "ID ,Full Name ,")),
        arguments("space after separator", PLAIN.replace(",", ", ")),
        arguments("trailing separator", PLAIN.replace("\n", ",\n")),
        arguments("all quoted", PLAIN.replaceAll("[^,\n]+", "\"$0\"").replace(",\n", ",\"\"\n")),
        arguments("joined files", PLAIN.replace("\n2", "\nid,full_name,ordered,total,zip\n2")),
        arguments("day first", PLAIN.replaceAll("2024-(..)-(..)", "$2/$1/2024")),
        arguments("month first", PLAIN.replaceAll("2024-0(.)-0?(\\d+)", "$1/$2/2024")),
        arguments("points in dates", PLAIN.replaceAll("2024-(..)-(..)", "$2.$1.2024")),
        arguments(
            "month names",
            PLAIN
                .replace("2024-01-05", "5 Jan 2024")
                .replace("2024-02-17", "\"February 17, 2024\"")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource
  void savedOtherwise(String way, String text) throws IOException {
    write("f.csv", text);
    run("table:import t f.csv");
    assertThat(run("table:export t -")).as(way).isEqualTo(ORDERS);
    assertThat(types()).isEqualTo("int4 text date numeric text");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UTF-16",
        "x-UTF-16LE-BOM",
        "UTF-16LE",
        "UTF-16BE",
        "X-UTF-32LE-BOM",
        "X-UTF-32BE-BOM",
        "windows-1252"
      })
  void detectsTheEncoding(String encoding) throws IOException {
    Files.writeString(folder.resolve("f.csv"), PLAIN, Charset.forName(encoding));
    assertThat(run("table:import t f.csv")).contains("--encoding");
    assertThat(run("table:export t -")).isEqualTo(ORDERS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "windows-1252", "UTF-16LE", "UTF-16BE"})
  void oneLetterAtTheVeryEndSettlesTheEncoding(String encoding) throws IOException {
    for (int rows : new int[] {0, 20_000}) {
      String text = "v\n" + "the other words\n".repeat(rows) + "café";
      Files.writeString(folder.resolve("f.csv"), text, Charset.forName(encoding));
      run("table:import t f.csv");
      assertThat(run("table:export t -; table:drop t")).startsWith(text + "\n");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a,b", "\"a\",\"b\"", "a,\"b\""})
  void quotedNullMarkIsTextWhateverTheHeader(String header) throws IOException {
    write("f.csv", header + "\n\"\\N\",\\N\n");
    run("table:import t f.csv");
    assertThat(rows("t")).containsExactly("[\\N, null]");
  }

  @ParameterizedTest
  @CsvSource(delimiter = '|', textBlock = """
      n/a 1 2               | "n/a" on line 2 is not int4
      1 2 n/a               | "n/a" on line 4 is not int4
      "n/a" 1 2.5           | "n/a" on line 2 is not numeric
      n/a n/a n/a - 7       | "n/a" on line 2 is not int4
      unknown 2024-01-05    | "unknown" on line 2 is not date
      """)
  void wordThatTurnsAColumnIntoTextIsPointedOutWhereverItStands(String values, String remark)
      throws IOException {
    write("f.csv", "v\n" + values.replace(' ', '\n'));
    assertThat(run("table:import t f.csv")).contains(remark + " (--null, --type)");
  }

  @Test
  void numberAmongNamesNeedsNoRemark() throws IOException {
    write("f.csv", "title\nEmma\nUlysses\n1984\nDune\nBeloved\n");
    assertThat(run("table:import t f.csv")).doesNotContain("--null");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void newExportIsOwnerOnlyAndAnOldOneKeepsItsMode() throws IOException {
    Path file = folder.resolve("t.csv");
    run("table:create t v:text; table:export t t.csv");
    assertThat(Files.getPosixFilePermissions(file)).isEqualTo(fromString("rw-------"));
    Files.setPosixFilePermissions(file, fromString("rw-r-----"));
    run("table:export t t.csv");
    assertThat(Files.getPosixFilePermissions(file)).isEqualTo(fromString("rw-r-----"));
  }

  /** The last value stands far beyond the rows that the first guess is made from. */
  @ParameterizedTest
  @CsvSource(delimiter = '|', textBlock = """
      7          | 3000000000           | int8      | 7                   | 3000000000
      7          | 99999999999999999999 | numeric   | 7                   | 99999999999999999999
      7          | 1.50                 | numeric   | 7                   | 1.50
      7          | 00501                | text      | "7"                 | "00501"
      7          | +4930123456          | text      | "7"                 | "'+4930123456"
      7          | 12E3                 | text      | "7"                 | "12E3"
      ''         | 5                    | int4      | ''                  | 5
      2024-01-05 | 2024-01-05T10:30     | timestamp | 2024-01-05 00:00:00 | 2024-01-05 10:30:00
      2024-01-05 | 2024-02-30           | text      | "2024-01-05"        | "2024-02-30"
      01/02/2024 | 13/02/2024           | date      | 2024-02-01          | 2024-02-13
      01/02/2024 | 02/13/2024           | date      | 2024-01-02          | 2024-02-13
      "1,234"    | "1,5"                | numeric   | 1.234               | 1.5
      "1,234"    | 1.5                  | numeric   | 1234                | 1.5
      192.168.100.200 | 10.100.100.100  | text      | "192.168.100.200"   | "10.100.100.100"
      """)
  void lateRowWidensTheColumn(String early, String late, String type, String first, String last)
      throws IOException {
    write(
        "f.csv",
        "id,v\n"
            + IntStream.range(0, 2500).mapToObj(i -> i + "," + early + "\n").collect(joining())
            + "2500," + late);
    run("table:import t f.csv");
    assertThat(types()).isEqualTo("int4 " + type);
    assertThat(run("table:export t -"))
        .startsWith("id,v\n0," + first + "\n")
        .endsWith("2500," + last + "\n")
        .hasLineCount(2502);
  }

  static Stream<Arguments> refusals() {
    return Stream.of(
        arguments(
            "a,d\nx,01/02/2024\n",
            "line 2 of f.csv: \"01/02/2024\" in column \"d\" can be read in two ways. Give --date-order"),
        arguments("a;n\nx;1,234\n", "--decimal"),
        arguments("a,b\n1,2\n3,4,5\n6,7\n", "line 3 of f.csv: the row has 3 fields"),
        arguments("a,b\n1,2\n\"x\ny\",4\n5\n", "line 5 of f.csv: the row has 1 field"),
        arguments("a,b\n1,2\n3,\"open\n4,5\n", "line 3 of f.csv"),
        arguments("1,2024-01-05\n2,2024-01-06\n", "--no-header"),
        arguments("price\n1,5\n2,5\n", "--separator"),
        arguments(PLAIN + "Total,,,1227.25,\n", "Give --skip-line 4, or --keep-totals"),
        arguments("PK\3\4", "Save it as CSV"),
        arguments("\1\0\0\0\0\7\7\0\0\0\0\0\0\0\0\0\0\0\0\0", "f.csv is not a text file"),
        arguments("", "f.csv is empty"));
  }

  @ParameterizedTest
  @MethodSource
  void refusals(String text, String message) throws IOException {
    write("f.csv", text);
    assertThat(refusal("table:import t f.csv")).contains(message);
    assertThat(run("table:list --format json")).isEqualTo("[]\n");
  }

  @Test
  void optionsSettleWhatTheFileLeavesOpen() throws IOException {
    write("f.csv", "01/02/24;1,234;N/A;12\n");
    run(
        "table:import t f.csv --no-header --date-order mdy --decimal comma --null N/A --type column_4:text --key column_1");
    assertThat(run("table:export t -")).endsWith("\n2024-01-02,1.234,,\"12\"\n");
  }

  @Test
  void rowsOfUnitsAndTotalsCanBeLeftOut() throws IOException {
    write("f.csv", PLAIN.replace("zip\n", "zip\n,,,EUR,\n") + "Total,,,1227.25,\n");
    assertThat(run("table:import u f.csv --keep-totals")).contains("give --skip-line 2", "4 rows");
    run("table:import t f.csv --skip-line 2,5");
    assertThat(run("table:export t -")).isEqualTo(ORDERS);
  }

  @Test
  void idIsTheKeyOnlyIfItIsUnique() throws IOException {
    write("f.csv", "id,v\n1,a\n1,b\n");
    assertThat(run("table:import t f.csv")).contains("no primary key", "2 rows");
    assertThat(refusal("table:import u f.csv --key id")).contains("u_pkey");
  }

  @Test
  void appendsByNameAllOrNothing() throws IOException {
    write("f.csv", PLAIN);
    write("more.csv", "ZIP,FullName,Id\n00007,Al,3\n");
    write("bad.csv", "id,total\n4,1\n5,lots\n");
    write("typo.csv", "id,totl\n6,1\n");
    run("table:import t f.csv; session:begin; table:import t more.csv");
    assertThat(refusal("table:import t bad.csv"))
        .contains("line 3 of bad.csv: \"lots\" is not a valid numeric");
    assertThat(refusal("table:import t typo.csv")).contains("Did you mean total?");
    run("session:commit");
    assertThat(run("table:export t -")).isEqualTo(ORDERS + "3,Al,,,\"00007\"\n");
  }

  @Test
  void refusesDamagedText() throws IOException {
    byte[] bytes = PLAIN.getBytes(UTF_8);
    bytes[bytes.length - 4] = (byte) 0xff;
    Files.write(folder.resolve("f.csv"), bytes);
    assertThat(refusal("table:import t f.csv")).contains("line 3 of f.csv is not valid UTF-8");

    write("f.csv", PLAIN);
    run("table:import t f.csv; table:export t f.gz");
    Path gzip = folder.resolve("f.gz");
    Files.write(gzip, Arrays.copyOf(Files.readAllBytes(gzip), (int) Files.size(gzip) - 12));
    assertThat(refusal("table:import u f.gz")).contains("cut-off gzip");
  }

  @Test
  void exportGuardsFormulasAndKeepsNullApartFromEmpty() {
    run("table:create t v:text; table:insert t v==1+1; table:insert t v=; table:insert t");
    assertThat(run("table:export t -")).isEqualTo("v\n\"'=1+1\"\n\"\"\n\\N\n");
    assertThat(run("table:export t - | table:import u -"))
        .contains("first on line 2 (--no-formula-guard)");
    assertThat(rows("u")).isEqualTo(rows("t"));
  }

  @Test
  void everyTypeSurvivesARoundTrip() {
    List<List<Object>> choices = List.of(
        List.of(true, false),
        List.of(Short.MIN_VALUE, (short) 0),
        List.of(Integer.MAX_VALUE, -1),
        List.of(Long.MIN_VALUE, 7L),
        List.of(-0.0, 1e300, Double.MIN_VALUE, Double.NaN, Double.NEGATIVE_INFINITY, 1.234),
        List.of(
            Numeric.NAN, Numeric.of(new BigDecimal("1.500")), Numeric.of(new BigDecimal("-1e40"))),
        List.of(
            "", " ", " a ", "\\N", "'=x", "''", "@a", "-", "a\r\nb", "\"", "a;b;c", "#", "007",
            "😀", "\0", "```"),
        List.of(new byte[0], new byte[] {0, -1}),
        List.of(new UUID(-1, 1)),
        List.of(
            LocalDate.MAX, LocalDate.of(-4000, 2, 3), LocalDate.of(100_000, 1, 1), LocalDate.EPOCH),
        List.of(LocalDateTime.MIN, LocalDateTime.of(1, 2, 3, 4, 5, 0, 6000)),
        List.of(Instant.MAX, Instant.ofEpochMilli(-1)));
    List<Column<Object>> columns = Arrays.stream(Type.values())
        .filter(type -> type != Type.CUSTOM)
        .map(type -> Column.of("a_" + type, type))
        .toList();
    Table table = Table.builder("t").columns(columns).build();
    Random random = new Random(8);
    belfry.database(database).write(transaction -> {
      transaction.create(table);
      transaction.create(Table.builder("u").columns(columns).build());
      for (int row = 0; row < 300; row++) {
        Row.Builder builder = table.row();
        for (int i = 0; i < columns.size(); i++) {
          List<Object> values = choices.get(i);
          builder.set(
              i, random.nextInt(10) < row % 11 ? values.get(random.nextInt(values.size())) : null);
        }
        transaction.insert(builder.build());
      }
    });
    run("table:export t t.csv.gz; table:import u t.csv.gz");
    assertThat(rows("u")).hasSize(300).isEqualTo(rows("t"));
  }

  @Test
  void serialDatesArePointedOutAndReadOnRequest() throws IOException {
    write(
        "t.csv",
        "Order Date,created_at,zip,updates,due\n45296,45296.75,45296,45296,7\n45351,45351,45351,45351,45351\n");
    assertThat(run("table:import u t.csv"))
        .contains("--type order_date:date", "--type created_at:timestamp")
        .doesNotContain("--type zip", "--type updates", "--type due");
    assertThat(run("table:import t t.csv --type order_date:date --type created_at:timestamp"))
        .contains("spreadsheet serial dates");
    assertThat(rows("t"))
        .containsExactly(
            "[2024-01-05, 2024-01-05T18:00, 45296, 45296, 7]",
            "[2024-02-29, 2024-02-29T00:00, 45351, 45351, 45351]");
    assertThat(refusal("table:import t t.csv")).contains("45296");
    assertThat(refusal("table:import v t.csv --type created_at:date")).contains("45296.75");
  }

  private String types() {
    return belfry
        .database(database)
        .read(transaction ->
            transaction.table("t").columns().stream().map(Column::typeName).collect(joining(" ")));
  }

  private List<String> rows(String table) {
    return belfry
        .database(database)
        .read(transaction -> transaction.scan(Scan.of(transaction.table(table))).toList().stream()
            .map(row ->
                Arrays.deepToString(IntStream.range(0, row.table().columns().size())
                    .mapToObj(row::get)
                    .toArray()))
            .toList());
  }

  @Test
  void typesThatOnlySqlKnowsAreWrittenSearchedExportedAndImported() {
    String columns = " span:interval 'tags:text[]' doc:jsonb code:bpchar --key span";
    run("table:create t" + columns + "; table:create u" + columns);
    run(
        "table:insert t span=24h 'tags={a,\"b,c\"}' 'doc={\"a\":1}' code=; table:insert t span=-1h");
    run("table:export t t.csv; table:import u t.csv");
    assertThat(rows("u")).hasSize(2).isEqualTo(rows("t"));
    run("table:delete t 'span=1 day'");
    assertThat(rows("t")).hasSize(1);
  }
}
