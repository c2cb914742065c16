package dev.belfry.shell.command;

import dev.belfry.api.Database;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Values;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

/** The tour. It works in a database of its own, and puts back what it has changed. */
@Command(description = "Take a short tour on generated rows. It leaves nothing behind.")
final class DemoCommand extends ShellCommand {
  private static final String DATABASE = "belfry_demo";
  private static final int FLIGHTS = 200_000;
  private static final List<String> SESSIONS = List.of("desk", "board");
  private static final List<String> AIRPORTS = List.of(
      "ATL", "BOS", "DEN", "DFW", "DTW", "EWR", "IAH", "JFK", "LAS", "LAX", "MCO", "MIA", "MSP",
      "ORD", "PHL", "PHX", "SEA", "SFO", "SLC", "STL");

  /** A line is a heading if it starts with #, and otherwise a command. */
  private static final String TOUR = """
      # Load generated flights from a CSV file. The types are inferred.
      session:open desk --database belfry_demo
      table:import flights '%s'
      # Build an index that also holds the delay, so that scans need not visit the table.
      index:create by_route flights origin,destination,departed --include delay
      # Scan two lists of airports on two workers, then see what the scan did.
      index:scan by_route origin=SFO,JFK,ORD destination=LAX,BOS,DEN --workers 2 --by origin --count --sum delay
      index:explain by_route origin=SFO,JFK,ORD destination=LAX,BOS,DEN --workers 2 --sum delay
      # A second session listens.
      session:open board --database belfry_demo
      notify:listen delays
      # A trigger announces each new flight's delay.
      session:use desk
      belfry:sql 'CREATE FUNCTION announce() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_notify(TG_ARGV[0], format($f$flight %%s is %%s minutes late$f$, NEW.id, NEW.delay)); RETURN NULL; END $$'
      belfry:sql 'CREATE TRIGGER announce AFTER INSERT ON flights FOR EACH ROW EXECUTE FUNCTION announce(delays)'
      # So one commit writes a row and notifies.
      session:begin
      table:insert flights id=900001 'departed=2025-07-01 09:30' origin=SFO destination=BOS delay=95
      session:commit
      # A rollback does neither.
      session:begin
      table:insert flights id=900002 'departed=2025-07-01 09:45' origin=JFK destination=LAX delay=40
      session:rollback
      # Replace the queue while notifications are still waiting in it.
      notify:send delays 'fog is lifting at SFO'
      notify:listeners
      plugin:use queue %s
      # They arrive all the same, and the committed row is there.
      session:use board
      notify:poll
      index:scan flights id:gt=900000
      """;

  @Override
  public void run(Call call) throws IOException {
    ShellSessions sessions = call.sessions();
    if (call.belfry().databases().contains(DATABASE)
        || sessions.names().stream().anyMatch(SESSIONS::contains)) {
      throw new ShellFailure(
          "the tour needs the names %s for sessions and %s for a database, and one is taken"
              .formatted(SESSIONS, DATABASE));
    }
    String session = sessions.current().name();
    String queue = call.management().pluginInUse("queue");
    Path file = Files.createTempFile("flights-", ".csv");
    Database database = call.belfry().createDatabase(DATABASE);
    try {
      generate(file);
      for (String line : TOUR.formatted(file, queue.equals("memory") ? "paged" : "memory")
          .lines()
          .toList()) {
        call.out().write(line.startsWith("#") ? "\n" + line + "\n" : "belfry> " + line + "\n");
        call.out().flush();
        if (!line.startsWith("#")) {
          call.execute(line);
        }
      }
      call.out()
          .write("\nThat was the tour. Run belfry for a shell of your own, and type help there.\n");
    } finally {
      boolean interrupted = Thread.interrupted();
      SESSIONS.stream()
          .flatMap(name -> sessions.find(name).stream())
          .toList()
          .forEach(sessions::close);
      sessions.use(session);
      Files.delete(file);
      call.management().usePlugin("queue", queue);
      call.belfry().dropDatabase(database.name());
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static void generate(Path file) throws IOException {
    Random random = new Random(1);
    LocalDateTime start = LocalDateTime.of(2025, 1, 1, 0, 0);
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("id,departed,origin,destination,delay\n");
      for (int id = 1; id <= FLIGHTS; id++) {
        int origin = random.nextInt(AIRPORTS.size());
        int destination = (origin + 1 + random.nextInt(AIRPORTS.size() - 1)) % AIRPORTS.size();
        int delay = (int) (random.nextExponential() * 20) - 12;
        out.write(String.join(
            ",",
            Stream.of(
                    id,
                    start.plusMinutes(id),
                    AIRPORTS.get(origin),
                    AIRPORTS.get(destination),
                    delay)
                .map(Values::print)
                .toList()));
        out.write('\n');
      }
    }
  }
}
