package dev.belfry.compare;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** Runs other people's programs against each server in turn. */
record ProgramRounds(Options options, Workshop workshop, Results results) {
  private static final List<Program> PROGRAMS =
      List.of(new Pgbench(), new Sysbench(), new TriggerNotify(), new JobQueue());

  /** The tools count in whole seconds, and need a few to settle. */
  private static final int TURN_FACTOR = 4;

  /** Belfry's server is still compiling for about so many turns of warm-up. */
  private static final int REHEARSALS = 3;

  void run() throws InterruptedException {
    for (Program program : PROGRAMS) {
      List<Series> wanted = options.series().stream()
          .filter(series -> program.workloads().contains(series.workload()))
          .toList();
      try {
        if (!wanted.isEmpty()) {
          measure(program, wanted);
        }
      } catch (IOException | SQLException e) {
        results.fail(program.workloads() + ": " + e.getMessage());
      }
    }
  }

  private void measure(Program program, List<Series> wanted)
      throws IOException, InterruptedException, SQLException {
    boolean withPostgres =
        wanted.stream().anyMatch(series -> series.contender().equals(Series.POSTGRES));
    List<String> workloads = wanted.stream().map(Series::workload).distinct().toList();
    List<String> warm =
        workloads.stream().filter(name -> !name.equals(Pgbench.FIRST_SECONDS)).toList();
    try (Servers servers = new Servers(workshop, withPostgres, results)) {
      for (Server server : servers.all) {
        program.prepare(new Client(workshop, server));
        int turns = Math.max(
            warm.size(), server.name().equals(Series.BELFRY) && !warm.isEmpty() ? REHEARSALS : 0);
        for (int turn = 0; turn < turns; turn++) {
          program.turn(
              warm.get(turn % warm.size()),
              new Client(workshop, server),
              seconds(options.warmupSeconds));
        }
      }
      for (int round = 0; round < options.rounds; round++) {
        for (String workload : warm) {
          takeTurns(program, workload, servers);
        }
      }
    }
    for (int round = 0; round < options.rounds && warm.size() < workloads.size(); round++) {
      try (Servers servers = new Servers(workshop, withPostgres, results)) {
        takeTurns(program, Pgbench.FIRST_SECONDS, servers);
      }
    }
  }

  private void takeTurns(Program program, String workload, Servers servers)
      throws IOException, InterruptedException, SQLException {
    for (Server server : servers.all) {
      results.add(
          new Series(workload, server.name()),
          program.turn(workload, new Client(workshop, server), seconds(options.seconds)));
    }
  }

  private static int seconds(double ofOtherWorkloads) {
    return (int) Math.ceil(TURN_FACTOR * ofOtherWorkloads);
  }
}
