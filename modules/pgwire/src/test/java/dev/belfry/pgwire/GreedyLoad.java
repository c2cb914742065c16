package dev.belfry.pgwire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** The ways in which clients ask a server with a heap of 256 MB for more than it has. */
enum GreedyLoad {
  GROUPS(2) {
    @Override
    List<String> run(Client client, int number) throws IOException {
      return client.query("SELECT v, count(*) FROM big GROUP BY v ORDER BY 2 LIMIT 1");
    }
  },
  PREPARED_STATEMENTS(8) {
    @Override
    List<String> run(Client client, int number) throws IOException {
      for (int i = 0; i < 10_000; i++) {
        client.parse("s" + i, "SELECT id, v FROM big WHERE id = $1 AND v <> 'v" + i + "'");
      }
      return client.sync();
    }
  },
  LARGE_ROWS(8) {
    @Override
    List<String> run(Client client, int number) throws IOException {
      client.parse(
          "",
          "INSERT INTO wide VALUES (%d, $1) ON CONFLICT (id) DO UPDATE SET v = $1"
              .formatted(number));
      return execute(client, 5 * MB);
    }
  },
  READS_OF_LARGE_ROWS(60) {
    @Override
    List<String> run(Client client, int number) throws IOException {
      return client.query("SELECT length(v) FROM wide");
    }
  },
  COPIES(24) {
    @Override
    List<String> run(Client client, int number) throws IOException {
      client.send(
          'Q',
          "BEGIN; CREATE TABLE copy%d (v text); COPY copy%<d FROM STDIN; ROLLBACK"
              .formatted(number));
      int pieces = number % 2 == 0 ? 1 : 256;
      byte[] piece = ("x".repeat(127) + "\n").repeat(16 * MB / pieces / 128).getBytes(UTF_8);
      for (int i = 0; i < pieces; i++) {
        client.send('d', (Object) piece);
      }
      return client.send('c').untilReady();
    }
  },
  HUGE_PARAMETER(1) {
    @Override
    List<String> run(Client client, int number) throws IOException {
      return execute(client.parse("", "SELECT length($1::text)"), 60 * MB);
    }
  },
  SORTED_PORTALS(1) {
    @Override
    List<String> run(Client client, int number) throws IOException {
      client.query("BEGIN");
      client.parse("sorted", "SELECT * FROM big WHERE id <= 100000 ORDER BY v");
      for (int i = 0; i < 25; i++) {
        client.bind("p" + i, "sorted").send('E', "p" + i, 1);
      }
      return client.sync();
    }
  },
  HUGE_NOTIFY(1) {
    @Override
    List<String> run(Client client, int number) throws IOException {
      return client.query(
          "SELECT count(pg_notify('huge', g || repeat('x', 7000))) FROM generate_series(1, 20000) g");
    }
  },
  /** The first client listens and never reads, and the second sends it 200 MB. */
  STALLED_LISTENER(2) {
    @Override
    List<String> run(Client client, int number) throws IOException {
      if (number == 0) {
        return client.query("LISTEN stalled");
      }
      for (int i = 0; i < 300; i++) {
        client.run(
            "SELECT count(pg_notify('stalled', g || repeat('x', 7000))) FROM generate_series(1, 100) g");
        List<String> reply = client.sync();
        if (!reply.contains("C SELECT 1")) {
          return reply;
        }
      }
      return List.of();
    }
  },
  STALLED_REPLAYS(900) {
    @Override
    List<String> run(Client client, int number) throws IOException {
      client.socket.setReceiveBufferSize(4096);
      client.send('Q', "LISTEN r FROM 0");
      return List.of();
    }
  };

  private static final int MB = 1 << 20;

  final int clients;

  GreedyLoad(int clients) {
    this.clients = clients;
  }

  /** Makes what the loads work on: 1 million rows, and 63 MB on a retained channel. */
  static void setUp(Client client) throws IOException {
    client.query("CREATE TABLE wide (id int PRIMARY KEY, v text); CREATE CHANNEL r RETAIN '1GB'");
    client.query("CREATE TABLE big (id int PRIMARY KEY, v text);"
        + "INSERT INTO big SELECT g, 'value ' || g FROM generate_series(1, 1000000) g");
    for (int i = 0; i < 63; i++) {
      client.query(
          "SELECT count(pg_notify('r', g || repeat('x', 1000))) FROM generate_series(1, 1000) g");
    }
  }

  /** Does the part of one of its clients, and returns the replies. The client stays connected. */
  abstract List<String> run(Client client, int number) throws IOException;

  private static List<String> execute(Client client, int parameterBytes) throws IOException {
    byte[] value = new byte[parameterBytes];
    Arrays.fill(value, (byte) 'x');
    client.send('B', "", "", (short) 0, (short) 1, value.length, value, (short) 0);
    return client.send('E', "", 0).sync();
  }
}
